#pragma once

#include "nn/training_loop.hpp"

namespace facedir {

// The lecture's training examples ⟨x, t⟩, one to a row.
struct Examples {
  Matrix inputs;
  Matrix targets;

  int size() const { return static_cast<int>(inputs.rows()); }
};

// An answer is right if its largest value is where the largest target is, or for a single output,
// if that is within 0.5 of its target.
inline bool is_right(const ConstValues& answer, const ConstValues& targets) {
  if (answer.size() == 1) return std::abs(answer[0] - targets[0]) < 0.5F;
  Eigen::Index top = 0;
  answer.maxCoeff(&top);
  return targets[top] == targets.maxCoeff();
}

int count_right(const Matrix& answers, const Matrix& targets);

// `sums` is each output unit's net, a row per example. They rank answers where outputs tie.
Score score_sums(Matrix sums, Activation activation, Loss loss, const Matrix& targets);

Score score(Network network, Loss loss, const Examples& examples);

}  // namespace facedir
