#include "nn/blocked_layer.hpp"

#include <algorithm>

#include "nn/product.hpp"

namespace facedir {
namespace {

// The dot products of three rows with four, along their length, so that nothing is transposed.
void dot_tile(const Matrix& inputs, std::span<const int> left, std::span<const int> right,
              Eigen::Ref<Matrix> dots) {
  const auto row = [&](std::span<const int> rows, std::size_t index) {
    return inputs.row(rows[std::min(index, rows.size() - 1)]).data();
  };
  const float* lefts[3] = {row(left, 0), row(left, 1), row(left, 2)};
  const float* rights[4] = {row(right, 0), row(right, 1), row(right, 2), row(right, 3)};
  vectorised([&]<typename Isa>(Isa /*isa*/) {
    using Floats = typename Isa::Floats;
    Floats sums[12] = {};
    for (Eigen::Index at = 0; at < inputs.cols(); at += Isa::kLanes) {
#pragma GCC unroll 12
      for (int k = 0; k < 12; ++k) {
        sums[k] += load<Floats>(lefts[k % 3] + at) * load<Floats>(rights[k / 3] + at);
      }
    }
#pragma GCC unroll 12
    for (int k = 0; k < 12; ++k) {
      if (k % 3 < dots.rows() && k / 3 < dots.cols()) dots(k % 3, k / 3) = sum_of_lanes(sums[k]);
    }
  });
}

}  // namespace

BlockedLayer::BlockedLayer(const FirstLayerSetup& setup)
    : DeferredLayer(setup),
      inputs_(setup.inputs),
      validation_inputs_(setup.validation_inputs),
      settled_(setup.weights),
      taps_(ramp(settled_.rows())),
      rows_(ramp(std::max<Eigen::Index>(settled_.rows(), 64), settled_.cols())) {}

void BlockedLayer::settled_sums(std::span<const int> block, Matrix& sums) {
  multiply({inputs_.data(), row_offsets(inputs_, block), taps_}, packed(settled_),
           {sums.data(), rows_});
}

void BlockedLayer::find_dots(std::span<const int> block, std::span<const int> window,
                             Matrix& dots) {
  const int count = static_cast<int>(block.size());
  const int memory = static_cast<int>(window.size()) - count;
  for (int t = 0; t < count; t += 3) {
    const int rows = std::min(3, count - t);
    const int end = memory + t + rows - 1;
    const int faded = std::min(t, memory);  // older steps have arrived in full
    dots.block(t, 0, rows, faded).setZero();
    for (int j = faded; j < end; j += 4) {
      dot_tile(inputs_, block.subspan(t), window.subspan(j),
               dots.block(t, j, rows, std::min(4, end - j)));
    }
  }
}

void BlockedLayer::settle(std::span<const int> block, const Matrix& steps) {
  add_examples(block, steps, settled_);
}

void BlockedLayer::add_examples(std::span<const int> examples, const Matrix& steps,
                                Matrix& weights) const {
  multiply_add({inputs_.data(), taps_, row_offsets(inputs_, examples)}, packed(steps),
               {weights.data(), rows_});
}

Matrix BlockedLayer::true_weights() const {
  Matrix weights = settled_;
  add_examples(recent_examples(), recent_corrections(), weights);
  return weights;
}

Matrix BlockedLayer::validation_sums() const { return product(validation_inputs_, true_weights()); }

std::function<Matrix()> BlockedLayer::snapshot() const {
  return [weights = true_weights()] { return weights; };
}

}  // namespace facedir
