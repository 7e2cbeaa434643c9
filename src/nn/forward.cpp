#include "nn/forward.hpp"

#include <algorithm>
#include <utility>

namespace facedir {
namespace {

// Two rows: the largest size among each unit's weights, and the sum of their sizes.
Matrix largest_and_total(const Matrix& weights) {
  Matrix result = Matrix::Constant(2, weights.cols(), 1e-12F);
  vectorised([&, most = &result(0, 0), sum = &result(1, 0)](auto /*isa*/) {
    for (const auto& row : weights.rowwise()) {
      each_index(row.size(), [=, values = row.data()](auto unit) {
        most[unit] = clamped(std::abs(values[unit]), most[unit], kUnbounded);
        sum[unit] += std::abs(values[unit]);
      });
    }
  });
  return result;
}

// Each unit's weights become as large as their type holds, and as cannot overflow a 32-bit sum.
Row whole_number_gains(const Matrix& weights, Quantisation input) {
  const Matrix sizes = largest_and_total(weights);
  const float limit = input.bits <= 8 ? 127 : 32000;
  return (limit / sizes.row(0).array()).min(2e9F / input.largest() / sizes.row(1).array());
}

}  // namespace

MatrixView ForwardPass::Scratch::values(Node node) {
  const auto rows = layout_.planes[node].rows();
  return {rows.data(), rows.rows(), rows.cols(), Eigen::OuterStride(rows.outerStride())};
}

ForwardPass::ForwardPass(Network network, Precision precision)
    : network_(std::move(network)), layers_(network_.layers.size() + 1) {
  for (Node node = 0; node <= network_.last(); ++node) {
    Quantisation asked = network_.quantisation(node);
    if (precision == Precision::fine && asked.bits == 8) asked = {12, asked.step / 16};
    const bool is_whole = precision != Precision::full && asked.bits > 0;
    // Other processors gain nothing from bytes, and keep the same numbers in 16 bits.
    const bool is_bytes = asked.bits <= 8 && node > 0 &&
                          network_.layer(node).activation == Activation::relu &&
                          instruction_set() >= InstructionSet::avx512;
    steps_.push_back(is_whole ? asked : Quantisation{});
    numbers_.push_back(!is_whole ? Number::float32 : (is_bytes ? Number::uint8 : Number::int16));
    if (node == 0) continue;
    const Layer& layer = network_.layer(node);
    const Quantisation input = steps_[layer.input];
    layers_[node] = pack_layer(
        node, numbers_[layer.input],
        input.bits > 0 ? whole_number_gains(layer.weights, input) : Row::Ones(layer.units()));
    if (numbers_[layer.input] == Number::int16 && input.bits <= 8) add_tiles(node);
  }
  constexpr int kFirstLevelCache = 8192;  // floats
  const Layer& first = network_.layers.front();
  if (precision == Precision::fast && numbers_[0] == Number::float32 &&
      network_.is_fully_connected() && first.activation == Activation::sigmoid &&
      first.weights.size() > kFirstLevelCache && run_length(first, network_.input) % 2 == 0) {
    const Row largest = largest_and_total(first.weights).row(0);
    compact_first_ = pack_layer(1, Number::int16, 32767 / largest.array());
  }
}

ForwardPass::PackedLayer ForwardPass::pack_layer(Node node, Number number, const Row& gain) const {
  const Layer& layer = network_.layer(node);
  PackedLayer result;
  pack(layer.weights, run_length(layer, network_.shapes()[layer.input]), number, result.weights,
       gain.data());
  copy_padded(steps_[layer.input].step / steps_[node].step / gain.array(), result.scale);
  copy_padded(layer.bias / steps_[node].step, result.bias);
  return result;
}

// A lone tile would spend its time reading weights. Only a network without dense layers meets
// planes of other sizes than its own, and needs both.
void ForwardPass::add_tiles(Node node) {
  const Layer& layer = network_.layer(node);
  const std::vector<Shape> shapes = network_.shapes();
  const int channels = shapes[layer.input].channels;
  for (const int side : {4, 2}) {
    if (!WinogradLayer::suits(layer.window, channels, side) ||
        (side == 4 && shapes[node].height < 8))
      continue;
    layers_[node].winograd.emplace_back(layer.window, channels, side, layers_[node].weights);
    if (!network_.layers.back().is_convolution()) return;
  }
}

MatrixView ForwardPass::run(const float* inputs, Shape shape, int examples,
                            Scratch& scratch) const {
  Layout& layout = scratch.layout_;
  if (!layout.fits(shape, examples)) layout.reset(network_, shape, examples, numbers_);
  const bool is_in_place =
      numbers_[0] == Number::float32 && layout.planes[0].example_size() == shape.size();
  if (!is_in_place) layout.planes[0].fill(inputs, steps_[0]);
  for (Node node = 1; node <= network_.last(); ++node) {
    const Layer& layer = network_.layer(node);
    const LayerOffsets& offsets = layout.layers[node];
    Plane& plane = layout.planes[node];
    Epilogue epilogue{layers_[node].scale.data(), layers_[node].bias.data()};
    if (steps_[node].bits > 0) epilogue.ceiling = steps_[node].largest();
    epilogue.floor = layer.activation == Activation::relu ? 0 : -epilogue.ceiling;
    if (const auto from = layer.shortcut) {
      epilogue.addend = layout.planes[*from].at(offsets.shortcuts);
      epilogue.addend_scale = steps_[*from].step / steps_[node].step;
    }
    const float* below =
        layer.input == 0 && is_in_place ? inputs : layout.planes[layer.input].data();
    const auto tiles = std::ranges::find_if(layers_[node].winograd, [&](const WinogradLayer& one) {
      return one.side() <= std::min(plane.shape().height, plane.shape().width);
    });
    if (node == 1 && examples == 1 && compact_first_) {
      multiply_row(below, layer.inputs() / 2, packed(compact_first_->weights), plane.data(),
                   compact_first_->scale.data(), compact_first_->bias.data());
    } else if (tiles != layers_[node].winograd.end()) {
      tiles->run(layout.planes[layer.input], offsets, plane, epilogue, scratch.winograd_);
    } else {
      multiply({below, offsets.windows, offsets.taps, numbers_[layer.input]},
               packed(layers_[node].weights), plane.at(offsets.results), epilogue);
    }
    if (layer.activation != Activation::relu) {
      activate(layer.activation, {plane.data(), plane.size()});
    }
  }
  return scratch.values(network_.last());
}

Matrix ForwardPass::run(const Matrix& inputs) const {
  const int batch = network_.is_fully_connected() ? 48 : 1;  // as many as stay in cache
  Matrix outputs(inputs.rows(), network_.output_size());
  Scratch scratch;
  for (int first = 0; first < inputs.rows(); first += batch) {
    const int count = std::min(batch, static_cast<int>(inputs.rows()) - first);
    run(inputs.row(first).data(), network_.input, count, scratch);
    scratch.layout_.read_heads(network_, outputs.middleRows(first, count));
  }
  return outputs;
}

}  // namespace facedir
