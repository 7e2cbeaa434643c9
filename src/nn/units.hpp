#pragma once

#include <array>
#include <cmath>
#include <span>

#include "base/simd.hpp"
#include "nn/matrix.hpp"

// What a unit computes, and how wrong it is, in the lecture's symbols: net is the weighted sum,
// o the output, t the target and δ = -∂E/∂net the error term.

namespace facedir {

enum class Activation { linear, sigmoid, relu, threshold };
constexpr auto names_of(Activation /*tag*/) {
  return std::array{"linear", "sigmoid", "relu", "threshold"};
}

enum class Loss { squared_error, cross_entropy };
constexpr auto names_of(Loss /*tag*/) { return std::array{"squared-error", "cross-entropy"}; }

using Values = Eigen::Map<Eigen::ArrayXf>;
using ConstValues = Eigen::Map<const Eigen::ArrayXf>;

inline float sigmoid(float net) { return 1 / (1 + std::exp(-net)); }

// Turns each net into o.
inline void activate(Activation activation, Values net) {
  switch (activation) {
    case Activation::linear:
      break;
    case Activation::sigmoid:
      vectorised_loop(net.size(), [o = net.data()](auto j) { o[j] = 1 / (1 + vector_exp(-o[j])); });
      break;
    case Activation::relu:
      net = net.max(0.0F);
      break;
    case Activation::threshold:
      net = (net > 0).cast<float>() * 2 - 1;
      break;
  }
}

// Turns -∂E/∂o into δ. A threshold has no slope, and the perceptron rule goes on as if it were 1.
inline void scale_by_slope(Activation activation, const ConstValues& o, Values delta) {
  if (activation == Activation::sigmoid) delta *= o * (1 - o);
  if (activation == Activation::relu) delta = (o > 0).select(delta, 0);
}

// E, summed over the given outputs.
inline float output_error(Loss loss, const ConstValues& o, const ConstValues& t) {
  if (loss == Loss::squared_error) return (t - o).square().sum() / 2;
  constexpr float kTiny = 1e-7F;
  // Less the targets' own entropy, so that a perfect fit is 0 here too.
  return (t * ((t + kTiny) / (o + kTiny)).log() +
          (1 - t) * ((1 - t + kTiny) / (1 - o + kTiny)).log())
      .sum();
}

// δ of the output units: o (1 - o) (t - o) for sigmoids under squared error, otherwise t - o.
inline void output_error_terms(Loss loss, Activation activation, const ConstValues& o,
                               const ConstValues& t, Values delta) {
  delta = t - o;
  if (loss == Loss::squared_error) scale_by_slope(activation, o, delta);
}

}  // namespace facedir
