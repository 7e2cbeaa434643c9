#pragma once

#include "nn/training_loop.hpp"

namespace facedir {

// The lecture's training examples ⟨x, t⟩, one to a row.
struct Examples {
  Matrix inputs;
  Matrix targets;

  int size() const { return static_cast<int>(inputs.rows()); }
};

// `sums` is each output unit's net, a row per example. An answer is right if the largest sum is
// where the largest target is, or for a single output, if that is within 0.5 of its target.
Score score_sums(Matrix sums, Activation activation, Loss loss, const Matrix& targets);

Score score(Network network, Loss loss, const Examples& examples);

}  // namespace facedir
