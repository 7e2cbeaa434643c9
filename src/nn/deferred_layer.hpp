#pragma once

#include <vector>

#include "nn/first_layer.hpp"

namespace facedir {

// What the blocked and dual kernels share: the weights change only once per block of examples.
//
// An update adds a multiple of one example to the weights, so it changes a later example's sums by
// that multiple of their dot product. Momentum only spreads it out: a step s = η δ has added
// s (1 - αⁿ) / (1 - α) after n updates. So the "settled" weights take in each step whole,
// s / (1 - α), at the end of its block, and each example's sums are corrected for the steps that
// they lack and for the part of recent steps that has not yet arrived.
class DeferredLayer : public FirstLayer {
 public:
  // Weight decay, and momentum that never fades, need the plain kernel.
  static bool can_follow(StepSize step) { return step.weight_decay == 0 && step.momentum <= 0.95F; }

  void find_sums(std::span<const int> upcoming, float* net) final;
  void update(const Row& delta) final;

 protected:
  explicit DeferredLayer(const FirstLayerSetup& setup);

  // Row t of `sums` becomes block[t] times the settled weights.
  virtual void settled_sums(std::span<const int> block, Matrix& sums) = 0;
  // dots(t, j) = block[t] · window[j] for j < memory + t; the block is the window's end.
  virtual void find_dots(std::span<const int> block, std::span<const int> window, Matrix& dots) = 0;
  // Adds each example, times its row of `steps`, to the settled weights.
  virtual void settle(std::span<const int> block, const Matrix& steps) = 0;

  // Between blocks: the settled weights plus these examples times these steps are the true ones.
  std::span<const int> recent_examples() const { return {window_.data(), memory_}; }
  Matrix recent_corrections() const;

 private:
  StepSize step_;
  std::size_t memory_;       // updates until momentum has faded below float precision
  std::vector<int> window_;  // the examples of the last `memory_` updates, then the block
  std::vector<int> columns_;
  Matrix steps_;   // a row for each of those
  Matrix shares_;  // block x window: how much of each step an example's sums still need
  Matrix dots_;
  Matrix sums_;
  Matrix whole_steps_;
  std::size_t block_size_ = 0;
  std::size_t position_ = 0;
};

}  // namespace facedir
