#pragma once

#include "nn/deferred_layer.hpp"

namespace facedir {

// Keeps the settled weights as they are: two matrix products per block, and its dot products.
class BlockedLayer final : public DeferredLayer {
 public:
  explicit BlockedLayer(const FirstLayerSetup& setup);

  Matrix validation_sums() const override;
  std::function<Matrix()> snapshot() const override;

 private:
  void settled_sums(std::span<const int> block, Matrix& sums) override;
  void find_dots(std::span<const int> block, std::span<const int> window, Matrix& dots) override;
  void settle(std::span<const int> block, const Matrix& steps) override;
  void add_examples(std::span<const int> examples, const Matrix& steps, Matrix& weights) const;
  Matrix true_weights() const;

  const Matrix& inputs_;
  const Matrix& validation_inputs_;
  Matrix settled_;
  std::vector<int> taps_;
  std::vector<int> rows_;  // offsets into anything as wide as the weights
};

}  // namespace facedir
