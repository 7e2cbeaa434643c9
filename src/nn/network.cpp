#include "nn/network.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace facedir {
namespace {

int inputs_needed(Window window, Shape input) {
  return window.size > 0 ? window.size * window.size * input.channels : input.size();
}

void fill_uniform(Matrix& matrix, float reach, Random& random) {
  std::generate_n(matrix.data(), matrix.size(), [&] { return random.within(reach); });
}

bool is_runnable(Shape shape) {
  constexpr double kMaxValues = 1 << 22;  // keeps offsets into a batch within an int
  return std::min({shape.height, shape.width, shape.channels}) > 0 &&
         1.0 * shape.height * shape.width * shape.channels <= kMaxValues;
}

bool is_runnable(Window window, Shape input) {
  constexpr int kMaxWindow = 15;
  return window.size <= kMaxWindow && window.stride >= 1 && window.stride <= window.size &&
         window.border >= 0 && window.border < window.size &&
         window.size <= std::min(input.height, input.width) + 2 * window.border;
}

}  // namespace

Shape Layer::output_shape(Shape input) const {
  if (!is_convolution()) return {1, 1, units()};
  const auto positions = [&](int length) {
    return (length + 2 * window.border - window.size) / window.stride + 1;
  };
  return {positions(input.height), positions(input.width), units()};
}

Network& Network::add(int units, Activation activation, Window window) {
  layers.push_back({window, activation, Matrix::Zero(inputs_needed(window, output_shape()), units),
                    Matrix::Zero(1, units)});
  return *this;
}

Shape Network::output_shape(Shape shape) const {
  for (const Layer& layer : layers) shape = layer.output_shape(shape);
  return shape;
}

bool Network::is_fully_connected() const {
  return std::none_of(layers.begin(), layers.end(),
                      [](const Layer& layer) { return layer.is_convolution(); });
}

bool Network::is_finite() const {
  return std::all_of(layers.begin(), layers.end(), [](const Layer& layer) {
    return layer.weights.allFinite() && layer.bias.allFinite();
  });
}

std::vector<int> Network::widths() const {
  std::vector<int> result{input.size()};
  for (const Layer& layer : layers) result.push_back(layer.units());
  return result;
}

std::int64_t Network::weight_count() const {
  std::int64_t count = 0;
  for (const Layer& layer : layers) count += layer.weights.size() + layer.bias.size();
  return count;
}

std::int64_t Network::multiply_adds() const {
  std::int64_t count = 0;
  Shape shape = input;
  for (const Layer& layer : layers) {
    shape = layer.output_shape(shape);
    count += shape.pixels() * layer.weights.size();
  }
  return count;
}

void validate(const Network& network) {
  if (network.layers.empty() || !is_runnable(network.input)) {
    throw Error("a network needs an input of a sensible size and at least one layer");
  }
  Shape shape = network.input;
  bool convolutions_allowed = true;
  for (std::size_t index = 0; index < network.layers.size(); ++index) {
    const Layer& layer = network.layers[index];
    const auto require = [&](bool holds, const char* fault) {
      if (!holds) throw Error("layer {} {}", index + 1, fault);
    };
    if (layer.is_convolution()) {
      require(convolutions_allowed, "is a convolution after a fully connected layer");
      require(is_runnable(layer.window, shape), "has an impossible window");
      require(layer.activation == Activation::relu || layer.activation == Activation::linear,
              "is a convolution that is neither relu nor linear");
      require(index + 1 == network.layers.size() || layer.units() % kLanes == 0,
              "is a hidden convolution whose channels are no multiple of 8");
    } else {
      require(layer.window.size == 0 && layer.window.border == 0, "has an impossible window");
    }
    convolutions_allowed = layer.is_convolution();
    require(layer.inputs() == inputs_needed(layer.window, shape), "does not fit its input");
    require(layer.bias.rows() == 1 && layer.bias.cols() == layer.units(), "has the wrong bias");
    shape = layer.output_shape(shape);
    require(is_runnable(shape), "has too many or too few units");
  }
  if (!network.is_finite()) throw Error("some weights are not finite numbers");
}

void randomise(Network& network, float reach, Random& random) {
  for (Layer& layer : network.layers) {
    fill_uniform(layer.weights, reach, random);
    fill_uniform(layer.bias, reach, random);
  }
}

void randomise_by_fan_in(Network& network, Random& random) {
  for (Layer& layer : network.layers) {
    fill_uniform(layer.weights, std::sqrt(3.0F / static_cast<float>(layer.inputs())), random);
    layer.bias.setZero();
  }
}

}  // namespace facedir
