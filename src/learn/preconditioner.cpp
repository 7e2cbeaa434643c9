#include "learn/preconditioner.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/simd.hpp"
#include "image/encoder.hpp"

namespace facedir {
namespace {

// result = base + share x the 3x3 binomial blur of `picture`, with its rim repeated outward. As a
// matrix the blur is symmetric, so it serves weights as it does inputs.
void add_blurred(const float* base, float share, const float* picture, float* result) {
  constexpr int kWidth = kClassicInput.width;
  constexpr int kSize = kClassicInput.size();
  std::array<float, kSize + 2 * kWidth> tall;
  std::array<float, kSize + 2> sums;
  std::copy_n(picture, kWidth, tall.begin());
  std::copy_n(picture, kSize, tall.begin() + kWidth);
  std::copy_n(picture + kSize - kWidth, kWidth, tall.end() - kWidth);
  sums.front() = sums.back() = 0;
  vectorised([=, from = tall.data(), sum = sums.data() + 1](auto /*isa*/) {
    each_index(kSize, [=](auto at) {
      sum[at] = from[at] + 2 * from[at + kWidth] + from[at + 2 * kWidth];
    });
    each_index(kSize, [=](auto at) {
      const int x = static_cast<int>(at) & (kWidth - 1);
      const float before = sum[at - 1];
      const float own = sum[at];
      const float after = sum[at + 1];
      result[at] = base[at] +
                   share / 16 * ((x > 0 ? before : own) + 2 * own + (x < kWidth - 1 ? after : own));
    });
  });
}

template <typename Change>
void change_each_unit(Layer& layer, Change change) {
  for (auto unit : layer.weights.colwise()) {
    Row weights = unit.transpose();
    change(weights);
    unit = weights.transpose();
  }
}

}  // namespace

Preconditioner::Preconditioner(const Matrix& inputs, float sharpening)
    : sharpening_(sharpening), mean_(inputs.colwise().mean()) {
  constexpr float kDeviation = 0.05F;  // small, so that the first layer learns slower than the next
  sharpen(mean_.data());
  double squares = 0;
  for (Row input : inputs.rowwise()) {
    apply(input.data());
    squares += input.squaredNorm();
  }
  scale_ =
      kDeviation /
      std::max(static_cast<float>(std::sqrt(squares / static_cast<double>(inputs.size()))), 0.02F);
}

void Preconditioner::sharpen(float* picture) const {
  if (sharpening_ > 0) add_blurred(picture, -sharpening_, picture, picture);
}

void Preconditioner::apply(float* input) const {
  sharpen(input);
  vectorised_loop(mean_.size(), [=, mean = mean_.data(), scale = scale_](auto at) {
    input[at] = (input[at] - mean[at]) * scale;
  });
}

void Preconditioner::unfold(Layer& first) const {
  change_each_unit(first, [&](Row& weights) {  // undoes the sharpening, as a geometric series
    const Row plain = weights;
    for (float left = sharpening_; left > 1e-7F; left *= sharpening_) {
      add_blurred(plain.data(), sharpening_, weights.data(), weights.data());
    }
  });
  first.bias += mean_.lazyProduct(first.weights);
  first.weights /= scale_;
}

void Preconditioner::fold(Layer& first) const {
  first.weights *= scale_;
  first.bias -= mean_.lazyProduct(first.weights);
  change_each_unit(first, [&](Row& weights) { sharpen(weights.data()); });
}

}  // namespace facedir
