#include "image/encoder.hpp"

#include <algorithm>
#include <cmath>

#include "image/resample.hpp"

namespace facedir {
namespace {

// The mean of the 15x15 around each pixel, with the rim repeated outward.
void neighbourhood_mean(const Eigen::Ref<const Matrix>& picture, Matrix& mean) {
  constexpr int kReach = 7;
  thread_local Row sums;
  thread_local Row threes;
  const Eigen::Index rows = picture.rows();
  const Eigen::Index width = picture.cols();
  const auto line = [&](Eigen::Index y) {
    return picture.row(std::clamp<Eigen::Index>(y, 0, rows - 1));
  };
  mean.resize(rows, width);
  sums.setZero(width + 2 * kReach);
  auto inner = sums.segment(kReach, width);
  for (int y = -kReach - 1; y < kReach; ++y) inner += line(y);
  for (Eigen::Index y = 0; y < rows; ++y) {
    inner += line(y + kReach) - line(y - kReach - 1);
    sums.head<kReach>().setConstant(inner(0));
    sums.tail<kReach>().setConstant(inner(width - 1));
    threes = sums.head(width + 12) + sums.segment(1, width + 12) + sums.tail(width + 12);
    mean.row(y) = (threes.head(width) + threes.segment(3, width) + threes.segment(6, width) +
                   threes.segment(9, width) + threes.tail(width)) *
                  (1.0F / 225);
  }
}

}  // namespace

Box crop_region(Box box) {
  const float side = kCropMargin * box.size();
  return Box::around(box.centre(), side, side);
}

Matrix encode_frame(const ImageView& picture) {
  Matrix input(kClassicInput.height, kClassicInput.width);
  resample(picture, picture.bounds(), input);
  return input;
}

Matrix encode_crop(const ImageView& picture, Box box) {
  Matrix input(kClassicInput.height, kClassicInput.width);
  resample(picture, crop_region(box), input);
  standardise(input);
  return to_unit_range(input);
}

Matrix to_unit_range(const Matrix& standardised) {
  return (0.5F + 0.2F * standardised.array()).max(0.0F).min(1.0F);
}

void standardise(Eigen::Ref<Matrix> picture) {
  constexpr float kFlat = 0.005F;  // about one grey level
  picture.array() -= picture.mean();
  picture *= 1 / (std::sqrt(picture.cwiseAbs2().mean()) + kFlat);
}

void normalise_locally(const Eigen::Ref<const Matrix>& picture, Eigen::Ref<Matrix> result) {
  thread_local Matrix mean;
  thread_local Matrix distance;
  thread_local Matrix spread;
  neighbourhood_mean(picture, mean);
  distance = (picture - mean).cwiseAbs();
  neighbourhood_mean(distance, spread);
  // The floor keeps noise on a plain wall small. It follows the light, so that dim faces count.
  result = (picture - mean).array() / (spread.array() + 0.04F * mean.array() + 0.003F);
}

}  // namespace facedir
