#pragma once

#include "nn/deferred_layer.hpp"

namespace facedir {

// Keeps the weights as W = W0 + XᵀA, with a row of A for each example in X. With the Gram matrix
// G = X Xᵀ, example i's sums are xᵢ W0 + Gᵢ A: a multiply-add per example and unit, in place of
// several per input and unit. And an update changes just one row of A.
class DualLayer final : public DeferredLayer {
 public:
  explicit DualLayer(const FirstLayerSetup& setup);

  Matrix validation_sums() const override;
  std::function<Matrix()> snapshot() const override;

 private:
  void settled_sums(std::span<const int> block, Matrix& sums) override;
  void find_dots(std::span<const int> block, std::span<const int> window, Matrix& dots) override;
  void settle(std::span<const int> block, const Matrix& steps) override;
  Matrix true_mixture() const;

  const Matrix& inputs_;
  Matrix start_;    // W0
  Matrix mixture_;  // A, settled
  Matrix gram_;
  Matrix start_sums_;  // X W0
  Matrix validation_gram_;
  Matrix validation_start_sums_;
  std::vector<int> examples_;
  std::vector<int> rows_;
};

}  // namespace facedir
