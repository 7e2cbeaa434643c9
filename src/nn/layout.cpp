#include "nn/layout.hpp"

#include <algorithm>

namespace facedir {
namespace {

// Offsets of a grid of `positions` in each example of a plane, `step` pixels apart.
std::vector<int> grid_offsets(const Plane& plane, Shape positions, int first, int step) {
  std::vector<int> offsets(static_cast<std::size_t>(plane.examples) * positions.pixels());
  int* next = offsets.data();
  for (int example = 0; example < plane.examples; ++example) {
    for (int y = 0; y < positions.height; ++y) {
      const int start =
          example * plane.example_size() + (first + y * step) * plane.line() + first * plane.depth;
      for (int x = 0; x < positions.width; ++x) *next++ = start + x * step * plane.depth;
    }
  }
  return offsets;
}

Plane make_plane(Shape shape, int border, int depth, int examples) {
  Plane plane{shape, border, depth, examples, {}};
  plane.pixels = grid_offsets(plane, shape, border, 1);
  return plane;
}

}  // namespace

Layout::Layout(const Network& network, Shape input, int examples) {
  const std::vector<Layer>& layers = network.layers;
  planes.push_back({input, layers.front().window.border, input.channels, examples, {}});
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    const Plane& below = planes.back();
    const Shape output = layer.output_shape(below.shape);
    Reach reach{grid_offsets(below, output, 0, layer.window.stride), {}};
    const int run = layer.inputs() / std::max(layer.window.size, 1);  // taps that lie side by side
    for (int tap = 0; tap < layer.inputs(); ++tap) {
      reach.taps.push_back(tap / run * below.line() + tap % run);
    }
    reaches.push_back(std::move(reach));
    const int border = index + 1 < layers.size() ? layers[index + 1].window.border : 0;
    planes.push_back(make_plane(output, border, padded(output.channels), examples));
  }
}

}  // namespace facedir
