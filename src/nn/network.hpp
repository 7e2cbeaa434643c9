#pragma once

#include <cstdint>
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

  int pixels() const { return height * width; }
  int size() const { return pixels() * channels; }
  bool operator==(const Shape&) const = default;
};

// The square that a convolution slides over its zero-bordered input.
struct Window {
  int size = 0;  // 0: the layer is fully connected
  int stride = 1;
  int border = 0;
};

struct Layer {
  Window window;
  Activation activation = Activation::sigmoid;
  Matrix weights;  // inputs x units; a convolution's inputs are its window's values
  Matrix bias;     // 1 x units: the lecture's w0

  bool is_convolution() const { return window.size > 0; }
  int inputs() const { return static_cast<int>(weights.rows()); }
  int units() const { return static_cast<int>(weights.cols()); }
  Shape output_shape(Shape input) const;
};

// Layers in a row. With convolutions only, it takes pictures of any size, not just `input`.
struct Network {
  Shape input;
  std::vector<Layer> layers;

  // Appends a layer whose weights are zero.
  Network& add(int units, Activation activation, Window window = {});

  Shape output_shape(Shape shape) const;
  Shape output_shape() const { return output_shape(input); }
  bool is_fully_connected() const;
  bool is_finite() const;
  std::vector<int> widths() const;  // inputs, then each layer's units: {960, 30, 4}
  std::int64_t weight_count() const;
  std::int64_t multiply_adds() const;
};

// Throws unless the layers fit each other and the engine can run them.
void validate(const Network& network);

// Every weight and bias uniform within ±reach: the lecture's "small random numbers".
void randomise(Network& network, float reach, Random& random);

// Weights whose variance is 1 / inputs, so that sums keep their size from layer to layer.
void randomise_by_fan_in(Network& network, Random& random);

}  // namespace facedir
