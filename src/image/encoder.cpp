#include "image/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/simd.hpp"
#include "image/resample.hpp"

namespace facedir {
namespace {

using Picture32 = Eigen::Ref<const Matrix>;

// result(y, x) = `value`(picture(y, x), y, x)
template <typename Value>
void transform(const Picture32& picture, Eigen::Ref<Matrix>& result, Value value) {
  vectorised([&](auto /*isa*/) {
    for (Eigen::Index y = 0; y < picture.rows(); ++y) {
      each_index(picture.cols(), [=, from = picture.row(y).data(), to = &result(y, 0)](auto x) {
        to[x] = value(from[x], y, x);
      });
    }
  });
}

// The mean of the 15x15 around each pixel, with the rim repeated outward.
void neighbourhood_mean(const Picture32& picture, Matrix& mean) {
  constexpr int kRadius = 7;
  const Eigen::Index rows = picture.rows();
  const Eigen::Index width = picture.cols();
  const auto line = [&](Eigen::Index y) {
    return picture.row(std::clamp<Eigen::Index>(y, 0, rows - 1)).data();
  };
  mean.resize(rows, width);
  Matrix buffers = Matrix::Zero(2, width + 2 * kRadius);
  vectorised([&, sums = &buffers(0, kRadius), threes = &buffers(1, 0)](auto /*isa*/) {
    for (int y = -kRadius - 1; y < kRadius; ++y) {
      each_index(width, [=, added = line(y)](auto x) { sums[x] += added[x]; });
    }
    for (Eigen::Index y = 0; y < rows; ++y) {
      each_index(width, [=, added = line(y + kRadius), dropped = line(y - kRadius - 1)](auto x) {
        sums[x] += added[x] - dropped[x];
      });
      std::fill_n(sums - kRadius, kRadius, sums[0]);
      std::fill_n(sums + width, kRadius, sums[width - 1]);
      each_index(width + 12, [=](auto x) { threes[x] = sums[x - 7] + sums[x - 6] + sums[x - 5]; });
      each_index(width, [=, to = &mean(y, 0)](auto x) {
        to[x] = (threes[x] + threes[x + 3] + threes[x + 6] + threes[x + 9] + threes[x + 12]) *
                (1.0F / 225);
      });
    }
  });
}

void normalise_locally(const Picture32& picture, Eigen::Ref<Matrix>& result) {
  thread_local Matrix means;
  thread_local Matrix distances;
  thread_local Matrix spreads;
  const Eigen::Index width = picture.cols();
  neighbourhood_mean(picture, means);
  distances.resizeLike(means);
  Eigen::Ref<Matrix> distance = distances;
  const float* mean = means.data();
  transform(picture, distance,
            [=](float value, auto y, auto x) { return std::abs(value - mean[y * width + x]); });
  neighbourhood_mean(distances, spreads);
  // The floor keeps noise on a plain wall small. It follows the light, so that dim faces count.
  transform(picture, result, [=, spread = spreads.data()](float value, auto y, auto x) {
    const auto at = y * width + x;
    return (value - mean[at]) / (spread[at] + 0.04F * mean[at] + 0.003F);
  });
}

// By the mean and deviation of `sample`.
void standardise(const Picture32& picture, const Picture32& sample, float limit,
                 Eigen::Ref<Matrix>& result) {
  constexpr float kFlat = 0.005F;  // about one grey level
  const float mean = sample.rowwise().sum().sum() / static_cast<float>(sample.size());
  float squares = 0;
  for (const auto& row : sample.rowwise()) squares += (row.array() - mean).square().sum();
  const float gain = 1 / (std::sqrt(squares / static_cast<float>(sample.size())) + kFlat);
  transform(picture, result, [=](float value, auto /*y*/, auto /*x*/) {
    return clamped((value - mean) * gain, -limit, limit);
  });
}

}  // namespace

Box crop_region(Box box, const Encoding& encoding) {
  const float side = encoding.margin * box.size();
  return Box::around(box.centre(), side, side);
}

void encode(const ImageView& picture, Box box, const Encoding& encoding, Matrix& input) {
  resample(picture, encoding.margin > 0 ? crop_region(box, encoding) : picture.bounds(), input);
  if (encoding.normalisation != Normalisation::none)
    normalise(input, encoding.normalisation, input);
  if (encoding.is_unit_range) input = to_unit_range(input);
}

Matrix encode_frame(const ImageView& picture) { return encode_crop(picture, {}, kFrameEncoding); }

Matrix encode_crop(const ImageView& picture, Box box, const Encoding& encoding) {
  Matrix input(kClassicInput.height, kClassicInput.width);
  encode(picture, box, encoding, input);
  return input;
}

void normalise(const Picture32& picture, Normalisation how, Eigen::Ref<Matrix> result) {
  const Eigen::Index top = picture.rows() / 4;
  const Eigen::Index left = picture.cols() / 4;
  switch (how) {
    case Normalisation::none:
      result = picture;
      break;
    case Normalisation::standard:
      return standardise(picture, picture, INFINITY, result);
    case Normalisation::centre:
      return standardise(
          picture, picture.block(top, left, picture.rows() - 2 * top, picture.cols() - 2 * left), 4,
          result);
    case Normalisation::local:
      return normalise_locally(picture, result);
    case Normalisation::logarithm:
      return transform(picture, result, [](float value, auto /*y*/, auto /*x*/) {
        return vector_log(value + 0.03F) + 1;
      });
  }
}

Matrix to_unit_range(const Matrix& normalised) {
  return (0.5F + 0.2F * normalised.array()).max(0.0F).min(1.0F);
}

std::string describe(const Encoding& encoding, Shape input) {
  constexpr std::array kFormulas{
      "", ", then (x - mean) / (deviation + 0.005)",
      ", then (x - mean) / (deviation + 0.005) by the middle half of the rows and columns, cut to "
      "±4",
      ", then (x - m) / (s + 0.04 m + 0.003), where m and s are the means of x and |x - m| over "
      "15x15",
      ", then 1 + ln(x + 0.03)"};
  return fmt::format(
      "{}: grey in [0,1], area-averaged{}{}{}",
      encoding.margin > 0 ? fmt::format("a square of {} face sizes", encoding.margin)
                          : "the whole picture",
      input.size() > 1 ? fmt::format(" to {} rows of {}", input.height, input.width) : "",
      kFormulas.at(static_cast<std::size_t>(encoding.normalisation)),
      encoding.is_unit_range ? ", then 0.5 + 0.2 x, cut to [0,1]" : "");
}

}  // namespace facedir
