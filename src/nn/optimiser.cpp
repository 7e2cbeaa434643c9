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

// Calls `update(weight, gradient, velocity, square)` for each weight.
template <typename Update>
void each_weight(Matrix& weights, const Matrix& downhill, Moments& moments, Update update) {
  vectorised([&](auto /*isa*/) {
    for (Eigen::Index row = 0; row < weights.rows(); ++row) {
      each_index(weights.cols(),
                 [=, w = &weights(row, 0), g = &downhill(row, 0), v = &moments.velocity(row, 0),
                  s = &moments.square(row, 0)](auto at) { update(w[at], g[at], v[at], s[at]); });
    }
  });
}

}  // namespace

void optimise(Optimiser optimiser, StepSize size, std::int64_t step, const Matrix& downhill,
              Moments& moments, Matrix& weights) {
  const float kept = 1 - size.rate * size.weight_decay;
  const float momentum = size.momentum;
  switch (optimiser) {
    case Optimiser::momentum:
      each_weight(weights, downhill, moments, [=](float& w, float g, float& v, float& /*square*/) {
        v = size.rate * g + momentum * v;
        w = kept * w + v;
      });
      break;
    case Optimiser::adam: {
      constexpr float kMemory = 0.99F;
      const auto steps = static_cast<float>(step);
      const float rate = size.rate * std::sqrt(1 - std::pow(kMemory, steps)) /
                         (1 - std::pow(momentum, steps));  // both averages start from zero
      each_weight(weights, downhill, moments, [=](float& w, float g, float& v, float& square) {
        v = momentum * v + (1 - momentum) * g;
        square = kMemory * square + (1 - kMemory) * g * g;
        w = kept * w + rate * v / std::sqrt(square + 1e-12F);
      });
      break;
    }
    case Optimiser::muon: {
      const auto gradient = downhill.leftCols(weights.cols());
      moments.velocity = momentum * moments.velocity + gradient;
      Matrix ahead;
      copy_padded(gradient + momentum * moments.velocity, ahead);
      // Scaled to the usual size of an adam step, so that one rate serves both.
      const auto longer_side = static_cast<float>(std::max(weights.rows(), weights.cols()));
      const float rate = size.rate * 0.2F * std::sqrt(longer_side);
      weights = kept * weights + rate * orthogonalised(std::move(ahead)).leftCols(weights.cols());
      break;
    }
  }
}

}  // namespace facedir
