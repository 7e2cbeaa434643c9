#include "nn/training_network.hpp"

#include <algorithm>
#include <utility>

#include "nn/layout.hpp"

namespace facedir {

std::vector<Phase> phases_of(const Layer& layer, Shape below) {
  const Shape window = window_shape(layer, below);
  const int stride = layer.is_convolution() ? layer.window.stride : below.pixels();
  const int border = layer.window.border;
  std::vector<Phase> phases;
  for (int y = 0; y < std::min(stride, below.height); ++y) {
    for (int x = 0; x < std::min(stride, below.width); ++x) {
      Phase& phase = phases.emplace_back(Phase{y, x});
      for (int row = (y + border) % stride; row < window.height; row += stride) {
        for (int column = (x + border) % stride; column < window.width; column += stride) {
          phase.window_pixels.push_back(row * window.width + column);
        }
      }
    }
  }
  return phases;
}

TrainingNetwork::TrainingNetwork(Network start, bool normalise, bool mixed_precision)
    : network(std::move(start)),
      norms(network.layers.size()),
      forward(network.layers.size()),
      backward(network.layers.size()),
      winograd(network.layers.size()) {
  validate(network);
  const bool has_curves = std::ranges::any_of(network.layers, [](const Layer& layer) {
    return layer.activation != Activation::relu && layer.activation != Activation::linear;
  });
  const bool is_mixed =
      mixed_precision && !has_curves && instruction_set() >= InstructionSet::avx512_bf16;
  number = is_mixed ? Number::bfloat16 : Number::float32;
  for (Node node = 1; node <= network.last(); ++node) {
    const int units = network.layer(node).units();
    if (normalise && !network.is_head(node)) {
      norms[node - 1] = {Matrix::Ones(1, units), Matrix::Zero(1, units), Matrix::Ones(1, units)};
    }
    const Layer& layer = network.layer(node);
    if (!is_mixed && WinogradGradient::suits(layer, network.shapes()[layer.input])) {
      winograd[node - 1].emplace();
    }
    repack(node - 1);
  }
}

void TrainingNetwork::repack(std::size_t index) {
  const Layer& layer = network.layers[index];
  const Shape below = network.shapes()[layer.input];
  pack(layer.weights, run_length(layer, below), number, forward[index]);
  if (layer.input == 0) return;
  if (auto& tiled = winograd[index]) return tiled->repack(layer.window, forward[index]);
  Matrix transposed(window_shape(layer, below).pixels() * layer.units(), below.channels);
  int row = 0;
  for (const Phase& phase : phases_of(layer, below)) {
    for (const int pixel : phase.window_pixels) {
      transposed.middleRows(row, layer.units()) =
          layer.weights.middleRows(pixel * below.channels, below.channels).transpose();
      row += layer.units();
    }
  }
  transposed.conservativeResize(row, Eigen::NoChange);
  pack(transposed, layer.units(), number, backward[index]);
}

Network TrainingNetwork::folded() const {
  Network result = network;
  for (std::size_t index = 0; index < norms.size(); ++index) {
    const BatchNorm& norm = norms[index];
    if (!norm.is_used()) continue;
    const Row scale = norm.gain.cwiseProduct(inverse_deviation(norm.variance));
    result.layers[index].weights.array().rowwise() *= scale.array();
    result.layers[index].bias -= norm.mean.cwiseProduct(scale);
  }
  return result;
}

}  // namespace facedir
