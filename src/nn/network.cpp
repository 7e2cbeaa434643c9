#include "nn/network.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace facedir {
namespace {

int inputs_needed(Window window, Shape input) {
  return window.size > 0 ? window.size * window.size * input.channels : input.size();
}

void fill_uniform(Matrix& matrix, float limit, Random& random) {
  std::generate_n(matrix.data(), matrix.size(), [&] { return random.within(limit); });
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

bool is_runnable(Quantisation quantisation) {
  return quantisation.bits >= 0 && quantisation.bits <= 15 && quantisation.step > 1e-20F &&
         quantisation.step < 1e20F;
}

bool is_multiple(Shape large, Shape small) {
  const int factor = large.height / small.height;
  return large == Shape{factor * small.height, factor * small.width, small.channels};
}

}  // namespace

Shape Layer::output_shape(Shape below) const {
  if (!is_convolution()) return {1, 1, units()};
  const auto positions = [&](int length) {
    return (length + 2 * window.border - window.size) / window.stride + 1;
  };
  return {positions(below.height), positions(below.width), units()};
}

Network& Network::add(int units, Activation activation, Window window, Links links) {
  const Node from = links.input.value_or(last());
  layers.push_back({window, activation, Matrix::Zero(inputs_needed(window, shapes()[from]), units),
                    Matrix::Zero(1, units), from, links.shortcut});
  return *this;
}

Network& Network::add_head(std::vector<Output> outputs, Window window, Links links) {
  int units = 0;
  for (const Output& output : outputs) units += output.size;
  add(units, Activation::linear, window, links).layers.back().outputs = std::move(outputs);
  return *this;
}

bool Network::is_head(Node node) const {
  return std::ranges::none_of(
      layers, [&](const Layer& other) { return other.input == node || other.shortcut == node; });
}

std::vector<Node> Network::heads() const {
  std::vector<Node> nodes;
  for (Node node = 1; node <= last(); ++node) {
    if (is_head(node)) nodes.push_back(node);
  }
  return nodes;
}

std::optional<OutputPlace> Network::find_output(std::string_view name) const {
  for (Node node = 1; node <= last(); ++node) {
    int first = 0;
    for (const Output& output : layer(node).outputs) {
      if (output.name == name) return OutputPlace{node, first, output.size};
      first += output.size;
    }
  }
  return std::nullopt;
}

std::vector<Shape> Network::shapes(Shape picture) const {
  std::vector<Shape> result{picture};
  for (const Layer& each : layers) result.push_back(each.output_shape(result[each.input]));
  return result;
}

int Network::stride(Node node) const {
  constexpr int kBeyondAnyPicture = 1 << 22;
  int result = 1;
  for (; node > 0 && result < kBeyondAnyPicture; node = layer(node).input) {
    result *= layer(node).window.stride;
  }
  return result;
}

int Network::output_size() const {
  const std::vector<Shape> all = shapes();
  int size = 0;
  for (const Node head : heads()) size += all[head].size();
  return size;
}

bool Network::is_fully_connected() const {
  for (Node node = 1; node <= last(); ++node) {
    const Layer& each = layer(node);
    if (each.is_convolution() || each.input != node - 1 || each.shortcut) return false;
  }
  return true;
}

bool Network::is_finite() const {
  // x - x is 0 unless x is infinite or no number. Unlike allFinite, a sum vectorises.
  const auto is_finite = [](const Matrix& values) { return (values - values).sum() == 0; };
  return std::ranges::all_of(
      layers, [&](const Layer& each) { return is_finite(each.weights) && is_finite(each.bias); });
}

std::vector<int> Network::widths() const {
  std::vector<int> result{input.size()};
  for (const Layer& each : layers) result.push_back(each.units());
  return result;
}

std::int64_t Network::weight_count() const {
  std::int64_t count = 0;
  for (const Layer& each : layers) count += each.weights.size() + each.bias.size();
  return count;
}

std::int64_t Network::multiply_adds() const {
  const std::vector<Shape> all = shapes();
  std::int64_t count = 0;
  for (Node node = 1; node <= last(); ++node) {
    count += all[node].pixels() * layer(node).weights.size();
  }
  return count;
}

void validate(const Network& network) {
  constexpr std::size_t kMaxLayers = 256;
  if (network.layers.empty() || network.layers.size() > kMaxLayers || !is_runnable(network.input) ||
      !is_runnable(network.input_quantisation)) {
    throw Error("a network needs an input of a sensible size, and 1 to {} layers", kMaxLayers);
  }
  std::vector<Shape> shapes{network.input};
  for (Node node = 1; node <= network.last(); ++node) {
    const Layer& layer = network.layer(node);
    const auto require = [&](bool holds, const char* fault) {
      if (!holds) throw Error("layer {} {}", node, fault);
    };
    require(layer.input >= 0 && layer.input < node, "takes an input that does not come before it");
    const Shape below = shapes[layer.input];
    const bool is_piecewise_linear =
        layer.activation == Activation::relu || layer.activation == Activation::linear;
    if (layer.is_convolution()) {
      require(layer.input == 0 || network.layer(layer.input).is_convolution(),
              "is a convolution after a fully connected layer");
      require(is_runnable(layer.window, below), "has an impossible window");
      require(is_piecewise_linear, "is a convolution that is neither relu nor linear");
    } else {
      require(layer.window.size == 0 && layer.window.border == 0, "has an impossible window");
    }
    require(layer.inputs() == inputs_needed(layer.window, below), "does not fit its input");
    require(layer.bias.rows() == 1 && layer.bias.cols() == layer.units(), "has the wrong bias");
    shapes.push_back(layer.output_shape(below));
    require(is_runnable(shapes.back()), "has too many or too few units");
    if (const auto from = layer.shortcut) {
      require(*from > 0 && *from < node, "has a shortcut that is not from an earlier layer");
      require(is_multiple(shapes.back(), shapes[*from]) &&
                  layer.is_convolution() == network.layer(*from).is_convolution(),
              "does not fit its shortcut");
    }
    const bool is_head = network.is_head(node);
    require(is_runnable(layer.quantisation) &&
                (layer.quantisation.bits == 0 || (is_piecewise_linear && !is_head)),
            "cannot be quantised so");
    std::int64_t named = 0;
    for (const Output& output : layer.outputs) named += std::max(output.size, 1);
    require(named == 0 || (is_head && named == layer.units()), "does not fit its named outputs");
  }
  if (!network.is_finite()) throw Error("some weights are not finite numbers");
}

void randomise(Network& network, float limit, Random& random) {
  for (Layer& layer : network.layers) {
    fill_uniform(layer.weights, limit, random);
    fill_uniform(layer.bias, limit, random);
  }
}

void randomise_by_fan_in(Network& network, Random& random) {
  for (Layer& layer : network.layers) {
    fill_uniform(layer.weights, std::sqrt(3.0F / static_cast<float>(layer.inputs())), random);
    layer.bias.setZero();
  }
}

}  // namespace facedir
