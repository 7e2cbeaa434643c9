#include "nn/optimiser.hpp"

#include <algorithm>
#include <cmath>

#include "nn/product.hpp"

namespace facedir {
namespace {

// Pushes every singular value of a tall, padded matrix toward 1 (Newton-Schulz, with the
// coefficients of Keller Jordan's Muon).
Matrix orthogonalised(Matrix matrix) {
  for (int round = 0; round < 4; ++round) {
    Matrix gram = transposed_product(matrix, matrix);
    if (round == 0) {  // the Gram matrix's norm bounds the largest singular value, and tightly
      const float bound = gram.norm() + 1e-20F;
      gram /= bound;
      matrix /= std::sqrt(bound);
    }
    Matrix polynomial = 2.0315F * product(gram, gram) - 4.7750F * gram;
    polynomial.diagonal().array() += 3.4445F;
    matrix = product(matrix, polynomial);
  }
  return matrix;
}

}  // namespace

void optimise(Optimiser optimiser, StepSize size, std::int64_t step, const Matrix& downhill,
              Moments& moments, Matrix& weights) {
  const auto gradient = downhill.leftCols(weights.cols());
  const float kept = 1 - size.rate * size.weight_decay;
  Matrix& velocity = moments.velocity;
  switch (optimiser) {
    case Optimiser::momentum:
      velocity = size.rate * gradient + size.momentum * velocity;
      weights = kept * weights + velocity;
      break;
    case Optimiser::adam: {
      constexpr float kMemory = 0.99F;
      const auto steps = static_cast<float>(step);
      const float rate = size.rate * std::sqrt(1 - std::pow(kMemory, steps)) /
                         (1 - std::pow(size.momentum, steps));  // both averages start from zero
      velocity = size.momentum * velocity + (1 - size.momentum) * gradient;
      moments.square = kMemory * moments.square + (1 - kMemory) * gradient.cwiseAbs2();
      weights.array() = kept * weights.array() +
                        rate * velocity.array() * (moments.square.array() + 1e-12F).rsqrt();
      break;
    }
    case Optimiser::muon: {
      velocity = size.momentum * velocity + gradient;
      Matrix ahead;
      copy_padded(gradient + size.momentum * velocity, ahead);
      // Scaled to the usual size of an adam step, so that one rate serves both.
      const auto longer_side = static_cast<float>(std::max(weights.rows(), weights.cols()));
      const float rate = size.rate * 0.2F * std::sqrt(longer_side);
      weights = kept * weights + rate * orthogonalised(std::move(ahead)).leftCols(weights.cols());
      break;
    }
  }
}

}  // namespace facedir
