#include "nn/quantise.hpp"

#include <algorithm>

#include "nn/forward.hpp"

namespace facedir {
namespace {

// Smaller steps round less and clip more. Clipping counts fourfold: the largest values are the
// rare ones that carry a face, and a sample shows too few of them.
Quantisation least_lossy(const Matrix& values, int bits) {
  const auto sizes = values.array().abs();
  const float nonzero = (sizes > 0).cast<float>().sum();
  Quantisation best{bits};
  float least = kUnbounded;
  float range = sizes.maxCoeff() + 1e-6F;
  for (int trial = 0; trial < 12; ++trial, range *= 0.88F) {
    const float step = range / best.largest();
    const float loss = nonzero * step * step / 12 + 4 * (sizes - range).max(0.0F).square().sum();
    if (loss < least) best.step = step;
    least = std::min(least, loss);
  }
  return best;
}

// One node's values, a row for each example.
Matrix values_of(Network network, Node node, const Matrix& inputs) {
  const int size = network.shapes()[node].size();
  network.layers.resize(node);
  return ForwardPass(std::move(network)).run(inputs).rightCols(size);
}

}  // namespace

void quantise(Network& network, const Matrix& inputs, int bits) {
  const auto round = [](float value) {
    return to_float(static_cast<Bfloat16>(bits_as<Bfloat16>(value)));
  };
  for (Layer& layer : network.layers) layer.weights = layer.weights.unaryExpr(round);
  constexpr int kFineBits = 12;
  network.input_quantisation = {kFineBits};
  network.input_quantisation.step =
      (2 * inputs.cwiseAbs().maxCoeff() + 1e-6F) / network.input_quantisation.largest();
  for (Node node = 1; node <= network.last(); ++node) {
    if (network.is_head(node)) continue;
    // A dense layer costs little, and no further window averages out what it reads.
    const bool feeds_dense = std::ranges::any_of(network.layers, [&](const Layer& layer) {
      return layer.input == node && !layer.is_convolution();
    });
    network.layers[node - 1].quantisation = least_lossy(
        values_of(network, node, inputs), feeds_dense ? std::max(bits, kFineBits) : bits);
  }
}

}  // namespace facedir
