#pragma once

#include <vector>

#include "nn/network.hpp"
#include "nn/product.hpp"

namespace facedir {

// One node's values in memory: example after example, each inside the zero border that the windows
// on it need, with `depth` values stored for each pixel. Offsets count values.
class Plane {
 public:
  // Zeroes it, and reuses its memory.
  void reset(Shape shape, int border, int depth, int examples, Number number);
  void clear();

  Shape shape() const { return shape_; }
  int border() const { return border_; }
  int depth() const { return depth_; }
  int examples() const { return examples_; }
  Number number() const { return number_; }
  int line() const { return (shape_.width + 2 * border_) * depth_; }
  int example_size() const { return (shape_.height + 2 * border_) * line(); }
  Eigen::Index size() const { return Eigen::Index{examples_} * example_size(); }
  int offset(int y, int x) const { return (y + border_) * line() + (x + border_) * depth_; }

  // The offsets of a `count` of pixels in each example, `step` apart from (y, x) on.
  std::vector<int> grid(int y, int x, int step, Shape count) const;
  std::vector<int> pixels() const { return grid(0, 0, 1, shape_); }

  template <typename Value = float>
  Value* data() {
    return reinterpret_cast<Value*>(storage_.data());
  }
  Scattered at(std::span<const int> rows) { return {storage_.data(), rows, number_}; }

  // Copies in whole examples, which lie one after another, in steps of `quantisation`.
  void fill(const float* inputs, Quantisation quantisation = {});

  // Its floats, a row for each pixel. It must have no border.
  Eigen::Map<Matrix, Eigen::Unaligned, Eigen::OuterStride<>> rows();

 private:
  Shape shape_;
  int border_ = 0;
  int depth_ = 1;
  int examples_ = 0;
  Number number_ = Number::float32;
  Row storage_;
};

// The offset tables that make a layer one matrix product over its input's plane.
struct LayerOffsets {
  std::vector<int> windows;    // one per output pixel: where its window starts
  std::vector<int> taps;       // one per row of packed weights: its place within a window
  std::vector<int> results;    // one per output pixel, in the layer's own plane
  std::vector<int> shortcuts;  // likewise, in the shortcut's
};

// Where everything lies when a network runs on some examples of one shape.
struct Layout {
  std::vector<Plane> planes;         // by node
  std::vector<LayerOffsets> layers;  // likewise; the first is empty

  bool fits(Shape input, int examples) const {
    return !planes.empty() && planes[0].shape() == input && planes[0].examples() == examples;
  }

  // `numbers` says how each node is stored.
  void reset(const Network& network, Shape input, int examples, const std::vector<Number>& numbers);

  // Copies the heads' planes to a row for each example, as Network::output_size counts them.
  void read_heads(const Network& network, Eigen::Ref<Matrix> outputs);
};

// A layer's window on a node of this shape, in pixels; a fully connected layer sees it all.
Shape window_shape(const Layer& layer, Shape below);

// How many rows of a layer's weights belong to values that lie side by side.
int run_length(const Layer& layer, Shape below);

// Within a window, the offset of every `group`th value of each run.
std::vector<int> tap_offsets(const Layer& layer, const Plane& below, int group);

}  // namespace facedir
