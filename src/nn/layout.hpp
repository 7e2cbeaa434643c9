#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "nn/network.hpp"

namespace facedir {

// How the values between two layers lie in memory: example after example, each inside the zero
// border that the next layer's window needs, with `depth` values stored for each pixel.
struct Plane {
  Shape shape;
  int border = 0;
  int depth = 1;
  int examples = 1;
  std::vector<int> pixels;  // offset of every pixel inside the borders

  int line() const { return (shape.width + 2 * border) * depth; }
  int example_size() const { return (shape.height + 2 * border) * line(); }
  int size() const { return examples * example_size(); }
};

// The offset tables that make a layer one matrix product over its input plane.
struct Reach {
  std::vector<int> windows;  // one per output pixel: where its window starts
  std::vector<int> taps;     // one per row of weights: its place within a window
};

// Where everything lies when a network runs on `examples` inputs of one shape.
struct Layout {
  std::vector<Plane> planes;   // the input, then each layer's output
  std::vector<Reach> reaches;  // one per layer

  Layout() = default;
  Layout(const Network& network, Shape input, int examples);

  // Copies whole examples, one after another and without borders, into the input plane.
  template <typename Value, typename Convert = std::identity>
  void place_input(const float* inputs, Value* plane, Convert convert = {}) const {
    const Plane& first = planes.front();
    const int run = first.shape.width * first.depth;
    for (int example = 0; example < first.examples; ++example) {
      Value* line =
          plane + example * first.example_size() + first.border * (first.line() + first.depth);
      for (int y = 0; y < first.shape.height; ++y, line += first.line(), inputs += run) {
        std::transform(inputs, inputs + run, line, convert);
      }
    }
  }
};

}  // namespace facedir
