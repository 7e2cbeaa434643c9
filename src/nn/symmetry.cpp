#include "nn/symmetry.hpp"

#include "base/error.hpp"
#include "nn/layout.hpp"

namespace facedir {

MirrorSymmetry::MirrorSymmetry(const Network& network, const std::vector<float>& signs) {
  const std::vector<Shape> shapes = network.shapes();
  for (Node node = 1; node <= network.last(); ++node) {
    const Layer& layer = network.layer(node);
    const auto [size, stride, border] = layer.window;
    const bool is_head = network.is_head(node);
    const int unseen = shapes[layer.input].width + 2 * border - size;
    if ((is_head ? layer.units() != std::ssize(signs) : layer.units() % 2 != 0) ||
        (layer.is_convolution() && unseen % stride != 0)) {
      throw Error("layer {} has no mirror image", node);
    }
    Twins twins{{}, is_head ? signs : std::vector<float>(), layer.units()};
    const auto [height, width, channels] = window_shape(layer, shapes[layer.input]);
    for (int row = 0; row < layer.inputs(); ++row) {
      const int x = row / channels % width;
      const int twin = row + (width - 1 - 2 * x) * channels;
      twins.rows.push_back(layer.input == 0 ? twin : twin ^ 1);
    }
    layers_.push_back(std::move(twins));
  }
}

void MirrorSymmetry::tie_rows(Node node, float* row, float* twin) const {
  const Twins& twins = layers_[node - 1];
  if (twins.signs.empty()) {
    for (int unit = 0; unit < twins.units; unit += 2) {
      const float first = (row[unit] + twin[unit + 1]) / 2;
      const float second = (row[unit + 1] + twin[unit]) / 2;
      row[unit] = twin[unit + 1] = first;
      row[unit + 1] = twin[unit] = second;
    }
    return;
  }
  for (int unit = 0; unit < twins.units; ++unit) {
    row[unit] = (row[unit] + twins.signs[unit] * twin[unit]) / 2;
    twin[unit] = twins.signs[unit] * row[unit];
  }
}

void MirrorSymmetry::tie_weights(Node node, Matrix& weights) const {
  const std::vector<int>& twins = layers_[node - 1].rows;
  for (int row = 0; row < std::ssize(twins); ++row) {
    if (twins[row] >= row) tie_rows(node, &weights(row, 0), &weights(twins[row], 0));
  }
}

void MirrorSymmetry::tie_units(Node node, Matrix& values) const {
  if (values.size() > 0) tie_rows(node, values.data(), values.data());
}

void MirrorSymmetry::tie(Network& network) const {
  for (Node node = 1; node <= network.last(); ++node) {
    tie_weights(node, network.layers[node - 1].weights);
    tie_units(node, network.layers[node - 1].bias);
  }
}

}  // namespace facedir
