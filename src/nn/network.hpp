#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "nn/matrix.hpp"
#include "nn/units.hpp"

namespace facedir {

// Values are stored row by row, with the channels of a pixel together.
struct Shape {
  int height = 1;
  int width = 1;
  int channels = 1;

  constexpr int pixels() const { return height * width; }
  constexpr int size() const { return pixels() * channels; }
  bool operator==(const Shape&) const = default;
};

// The square that a convolution slides over its zero-bordered input.
struct Window {
  int size = 0;  // 0: the layer is fully connected
  int stride = 1;
  int border = 0;
};

// Values may be rounded to whole `step`s, of which there are at most 2^bits - 1 either side of 0.
// A layer that reads values of 8 bits or fewer has 8-bit weights, and otherwise 16-bit ones.
struct Quantisation {
  int bits = 0;  // 0: they stay floats
  float step = 1;

  float largest() const { return static_cast<float>((1 << bits) - 1); }
};

// A network's nodes are its input, 0, and then its layers, from 1.
using Node = int;

// Some of a layer's units, under a name that callers look for.
struct Output {
  std::string name;
  int size = 1;
};

struct Layer {
  Window window;
  Activation activation = Activation::sigmoid;
  Matrix weights;  // inputs x units; a convolution's inputs are its window's values
  Matrix bias;     // 1 x units: the lecture's w0
  Node input = 0;
  // A skip connection: that node's values are added to net. If it has fewer pixels, each is
  // repeated. With linear layers on such paths, any acyclic graph can be built.
  std::optional<Node> shortcut;
  Quantisation quantisation;
  std::vector<Output> outputs;  // a head's units, in order; may be empty

  bool is_convolution() const { return window.size > 0; }
  int inputs() const { return static_cast<int>(weights.rows()); }
  int units() const { return static_cast<int>(weights.cols()); }
  Shape output_shape(Shape below) const;
};

struct Links {
  std::optional<Node> input;  // by default the layer before
  std::optional<Node> shortcut;
};

// Where a named output is found.
struct OutputPlace {
  Node node = 0;
  int first = 0;  // unit
  int size = 0;
};

// Layers, each fed by earlier ones. Those that feed no other are its heads. With convolutions only,
// it takes pictures of any size, not just `input`.
struct Network {
  Shape input;
  std::vector<Layer> layers;
  Quantisation input_quantisation;

  // Appends a layer whose weights are zero.
  Network& add(int units, Activation activation, Window window = {}, Links links = {});
  Network& add_head(std::vector<Output> outputs, Window window = {}, Links links = {});  // linear

  Node last() const { return static_cast<Node>(layers.size()); }
  const Layer& layer(Node node) const { return layers[node - 1]; }
  Quantisation quantisation(Node node) const {
    return node == 0 ? input_quantisation : layer(node).quantisation;
  }
  bool is_head(Node node) const;
  std::vector<Node> heads() const;
  std::optional<OutputPlace> find_output(std::string_view name) const;

  std::vector<Shape> shapes(Shape picture) const;  // of each node
  std::vector<Shape> shapes() const { return shapes(input); }
  int stride(Node node) const;  // input pixels from one of its pixels to the next
  int output_size() const;      // the values of every head, one head after another

  bool is_fully_connected() const;  // and a plain chain
  bool is_finite() const;
  std::vector<int> widths() const;  // inputs, then each layer's units: {960, 30, 4}
  std::int64_t weight_count() const;
  std::int64_t multiply_adds() const;
};

// Throws unless the layers fit each other and the engine can run them.
void validate(const Network& network);

// Every weight and bias uniform within ±limit: the lecture's "small random numbers".
void randomise(Network& network, float limit, Random& random);

// Weights whose variance is 1 / inputs, so that sums keep their size from layer to layer.
void randomise_by_fan_in(Network& network, Random& random);

}  // namespace facedir
