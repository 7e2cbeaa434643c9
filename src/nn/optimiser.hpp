#pragma once

#include <array>
#include <cstdint>

#include "nn/matrix.hpp"

namespace facedir {

// How a batch's gradient becomes a change of weights.
//   momentum  the lecture's Δw(n) = η Σ δ x + α Δw(n - 1)
//   adam      each weight's step is scaled by the usual size of its own gradient
//   muon      a matrix's step is made orthogonal, so that rare directions are learned as fast as
//             common ones; the others use adam
enum class Optimiser { momentum, adam, muon };
constexpr auto names_of(Optimiser /*tag*/) { return std::array{"momentum", "adam", "muon"}; }

struct StepSize {
  float rate = 0.3F;       // η
  float momentum = 0.3F;   // α
  float weight_decay = 0;  // λ: each update first shrinks the weights, not the biases, by ηλ
};

// What an optimiser remembers about one matrix of weights.
struct Moments {
  Matrix velocity;
  Matrix square;

  explicit Moments(const Matrix& weights)
      : velocity(Matrix::Zero(weights.rows(), weights.cols())), square(velocity) {}
};

// `downhill` is -∂E/∂w and may be padded; `step` counts from 1.
void optimise(Optimiser optimiser, StepSize size, std::int64_t step, const Matrix& downhill,
              Moments& moments, Matrix& weights);

}  // namespace facedir
