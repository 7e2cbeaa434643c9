#include "nn/layout.hpp"

#include <algorithm>

namespace facedir {

void Plane::reset(Shape shape, int border, int depth, int examples, Number number) {
  shape_ = shape;
  border_ = border;
  depth_ = depth;
  examples_ = examples;
  number_ = number;
  clear();
}

void Plane::clear() {
  // Training pairs examples in bfloat16, and a run's last word may reach past its end.
  const int stored = number_ == Number::bfloat16 ? examples_ + examples_ % 2 : examples_;
  const Eigen::Index words = Eigen::Index{stored} * example_size() / per_word(number_) + 2;
  if (storage_.size() < words) storage_.resize(words);
  std::fill_n(storage_.data(), words, 0.0F);
}

std::vector<int> Plane::grid(int y, int x, int step, Shape count) const {
  std::vector<int> offsets(static_cast<std::size_t>(examples_) * count.pixels());
  int* next = offsets.data();
  for (int example = 0; example < examples_; ++example) {
    for (int row = 0; row < count.height; ++row, next += count.width) {
      const int start = example * example_size() + offset(y + row * step, x);
      const int pitch = step * depth_;
      for (int column = 0; column < count.width; ++column) next[column] = start + column * pitch;
    }
  }
  return offsets;
}

void Plane::fill(const float* inputs, Quantisation quantisation) {
  const int run = shape_.width * depth_;
  const float gain = 1 / quantisation.step;
  const float limit = quantisation.largest();
  with_type(number_, [&]<typename Value>(Value /*type*/) {
    vectorised([&](auto /*isa*/) {
      for (int row = 0; row < examples_ * shape_.height; ++row) {
        const float* from = inputs + std::ptrdiff_t{row} * run;
        Value* to =
            data<Value>() + row / shape_.height * example_size() + offset(row % shape_.height, 0);
        each_index(run, [=](auto x) {
          if constexpr (std::is_same_v<Value, float>) {
            to[x] = from[x];
          } else if constexpr (std::is_integral_v<Value>) {
            to[x] = static_cast<Value>(bits_as<Value>(clamped(from[x] * gain, -limit, limit)));
          } else {
            to[x] = static_cast<Value>(bits_as<Value>(from[x]));
          }
        });
      }
    });
  });
}

Eigen::Map<Matrix, Eigen::Unaligned, Eigen::OuterStride<>> Plane::rows() {
  return {data(), Eigen::Index{examples_} * shape_.pixels(), shape_.channels,
          Eigen::OuterStride(depth_)};
}

Shape window_shape(const Layer& layer, Shape below) {
  return layer.is_convolution() ? Shape{layer.window.size, layer.window.size, below.channels}
                                : below;
}

int run_length(const Layer& layer, Shape below) {
  // Only the input has no padding between its pixels.
  return below.channels * (layer.input == 0 ? window_shape(layer, below).width : 1);
}

std::vector<int> tap_offsets(const Layer& layer, const Plane& below, int group) {
  const Shape window = window_shape(layer, below.shape());
  const int run = run_length(layer, below.shape());
  std::vector<int> taps;
  for (int first = 0; first < window.size(); first += run) {
    const int pixel = first / window.channels;
    const int start = pixel / window.width * below.line() + pixel % window.width * below.depth();
    for (int value = 0; value < run; value += group) taps.push_back(start + value);
  }
  return taps;
}

namespace {

// For each pixel of `shape`, the one of a coarser or equal plane that it lies in.
std::vector<int> covering_pixels(const Plane& coarse, Shape shape, int factor) {
  if (coarse.shape() == shape) return coarse.pixels();
  std::vector<int> offsets;
  offsets.reserve(static_cast<std::size_t>(coarse.examples()) * shape.pixels());
  std::vector<int> columns(shape.width);
  for (int x = 0; x < shape.width; ++x) columns[x] = std::min(x / factor, coarse.shape().width - 1);
  for (int row = 0; row < coarse.examples() * shape.height; ++row) {
    const int y = std::min(row % shape.height / factor, coarse.shape().height - 1);
    const int start = row / shape.height * coarse.example_size();
    for (const int x : columns) offsets.push_back(start + coarse.offset(y, x));
  }
  return offsets;
}

}  // namespace

void Layout::reset(const Network& network, Shape input, int examples,
                   const std::vector<Number>& numbers) {
  const std::vector<Shape> shapes = network.shapes(input);
  const std::vector<Shape> nominal = network.shapes();
  std::vector<int> borders(shapes.size());
  for (const Layer& layer : network.layers) {
    borders[layer.input] = std::max(borders[layer.input], layer.window.border);
  }
  planes.resize(shapes.size());
  layers.resize(shapes.size());
  planes[0].reset(input, borders[0], input.channels, examples, numbers[0]);
  for (Node node = 1; node <= network.last(); ++node) {
    const Layer& layer = network.layer(node);
    const Plane& below = planes[layer.input];
    const Shape shape = shapes[node];
    const auto [size, stride, border] = layer.window;
    planes[node].reset(shape, borders[node], padded(shape.channels), examples, numbers[node]);
    layers[node] = {below.grid(-border, -border, stride, shape),
                    tap_offsets(layer, below, per_word(below.number())), planes[node].pixels()};
    if (const auto from = layer.shortcut) {
      layers[node].shortcuts =
          covering_pixels(planes[*from], shape, nominal[node].height / nominal[*from].height);
    }
  }
}

void Layout::read_heads(const Network& network, Eigen::Ref<Matrix> outputs) {
  int first = 0;
  for (const Node head : network.heads()) {
    const Shape shape = planes[head].shape();
    for (int example = 0; example < outputs.rows(); ++example) {
      Eigen::Map<Matrix>(&outputs(example, first), shape.pixels(), shape.channels) =
          planes[head].rows().middleRows(example * shape.pixels(), shape.pixels());
    }
    first += shape.size();
  }
}

}  // namespace facedir
