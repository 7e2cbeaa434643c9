#pragma once

#include <optional>
#include <vector>

#include "nn/network.hpp"
#include "nn/product.hpp"
#include "nn/winograd_gradient.hpp"

namespace facedir {

// Batch normalisation of one layer: each unit's sums are standardised over the batch and scaled by
// `gain` before the bias is added. It exists only in training, and is then folded into the weights.
struct BatchNorm {
  Matrix gain;  // 1 x units, as are the running statistics; empty where there is none
  Matrix mean;
  Matrix variance;

  bool is_used() const { return gain.size() > 0; }
};

inline Row inverse_deviation(const Matrix& variance) { return (variance.array() + 1e-5F).rsqrt(); }

// Backpropagation through a strided window is a convolution for each phase: the input pixels from
// (y, x) on, a stride apart, which all meet the same few of the window's pixels.
struct Phase {
  int y = 0;
  int x = 0;
  std::vector<int> window_pixels;  // numbered row by row
};
std::vector<Phase> phases_of(const Layer& layer, Shape below);

// A network in training, with the packed copies of its weights that the products need.
struct TrainingNetwork {
  Network network;
  Number number;                   // of its values: floats, or bfloat16 for mixed precision
  std::vector<BatchNorm> norms;    // one per layer, as are the rest
  bool frozen_statistics = false;  // normalise by the running statistics, as after training
  std::vector<Words32> forward;
  std::vector<Words32> backward;  // each window pixel's weights transposed, phase by phase
  std::vector<std::optional<WinogradGradient>> winograd;  // in place of those, where it suits

  // With `normalise`, every hidden layer gets batch normalisation. Mixed precision is used only
  // where the processor has it, and not with sigmoid units.
  TrainingNetwork(Network start, bool normalise, bool mixed_precision = false);

  // Call after changing a layer's weights.
  void repack(std::size_t index);

  // The plain network that computes the same as this one with frozen statistics.
  Network folded() const;
};

}  // namespace facedir
