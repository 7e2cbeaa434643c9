#include "nn/batch_gradient.hpp"

#include <algorithm>
#include <utility>

#include "nn/instructions.hpp"

namespace facedir {
namespace {

// Calls `work(isa, Value{})`, compiled for this processor, with the type of a network in training.
template <typename Work>
void vectorised_for(Number number, Work work) {
  with_processor([&]<typename Isa>(Isa isa) {
    if constexpr (kMultiplies<Isa, Bfloat16>) {
      if (number == Number::bfloat16) return isa.run([&](Isa) { work(Isa{}, Bfloat16{}); });
    }
    isa.run([&](Isa) { work(Isa{}, float{}); });
  });
}

// Calls `visit_band(first row, end row, column)` for each vector's column of a padded matrix. A
// band of rows stays in cache, and what belongs to its column in registers.
template <typename Isa, typename Visit>
FACEDIR_INLINE void each_band(int rows, int columns, Visit visit_band) {
  constexpr int kBand = 32;
  for (int first = 0; first < rows; first += kBand) {
    for (int column = 0; column < columns; column += Isa::kLanes) {
      visit_band(first, std::min(first + kBand, rows), column);
    }
  }
}

template <typename Floats>
FACEDIR_INLINE void add_to(float* total, const Floats& part) {
  store(total, load<Floats>(total) + part);
}

void find_statistics(Plane& sums, Matrix& mean, Matrix& variance) {
  const int rows = sums.examples() * sums.shape().pixels();
  const int width = sums.depth();
  mean.setZero(1, width);
  variance.setZero(1, width);
  vectorised_for(sums.number(), [&]<typename Isa, typename Value>(Isa, Value) {
    each_band<Isa>(rows, width, [&](int first, int end, int column) {
      typename Isa::Floats total{};
      typename Isa::Floats squares{};
      for (int row = first; row < end; ++row) {
        const auto sum = load_floats<Isa>(sums.data<Value>() + row * width + column);
        total += sum;
        squares += sum * sum;
      }
      add_to(&mean(column), total);
      add_to(&variance(column), squares);
    });
  });
  mean /= static_cast<float>(rows);
  variance = (variance / static_cast<float>(rows) - mean.cwiseAbs2()).cwiseMax(0);
}

// The epilogue of a product, for sums that had to wait for their statistics.
void finish_sums(Plane& sums, const Epilogue& epilogue, Scattered result) {
  const int width = sums.depth();
  vectorised_for(sums.number(), [&]<typename Isa, typename Value>(Isa, Value) {
    using Floats = typename Isa::Floats;
    const Value* values = sums.data<Value>();
    const auto* addends = static_cast<const Value*>(epilogue.addend.data);
    const int* addend_rows = epilogue.addend.rows.data();
    auto* results = static_cast<Value*>(result.data);
    const int* rows = result.rows.data();
    const float floor = epilogue.floor;
    each_band<Isa>(std::ssize(result.rows), width, [=](int first, int end, int column) {
      const auto scale = load<Floats>(epilogue.scale + column);
      const auto shift = load<Floats>(epilogue.bias + column);
      for (int row = first; row < end; ++row) {
        Floats net = load_floats<Isa>(values + row * width + column) * scale + shift;
        if (addends != nullptr) net += load_floats<Isa>(addends + addend_rows[row] + column);
        if (floor == 0) Instructions<Isa>::keep_if_positive(net, net);
        store_floats<Isa>(results + rows[row] + column, net);
      }
    });
  });
}

// Each word gets a bfloat16 from `low` and the one that is `gap` further on.
FACEDIR_INLINE void interleave(const Bfloat16* low, std::ptrdiff_t gap, std::ptrdiff_t count,
                               float* words) {
  each_index(count, [=](auto at) {
    words[at] = std::bit_cast<float>(static_cast<std::uint32_t>(low[at]) |
                                     static_cast<std::uint32_t>(low[at + gap]) << 16U);
  });
}

void grow(Row& buffer, Eigen::Index size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

double BatchGradient::compute(const TrainingNetwork& model, const Batch& batch,
                              const Objective& objective, std::vector<LayerGradient>& gradients) {
  const Network& network = model.network;
  const int examples = static_cast<int>(batch.inputs.rows());
  if (!layout_.fits(network.input, examples)) prepare(model, examples);
  gradients.resize(network.layers.size());
  layout_.planes[0].fill(batch.inputs.data());
  for (Node node = 1; node <= network.last(); ++node) {
    propagate_forward(model, node, gradients[node - 1]);
    buffers_[node].has_errors = false;
  }

  layout_.read_heads(network, outputs_);
  output_deltas_.setZero();
  const double error = objective(outputs_, batch.targets, output_deltas_);
  int first = 0;
  for (const Node head : network.heads()) {
    Plane& errors = buffers_[head].errors;
    const Shape shape = errors.shape();
    with_type(errors.number(), [&]<typename Value>(Value /*type*/) {
      auto* pixel = errors.data<Value>();
      for (int row = 0; row < examples * shape.pixels(); ++row, pixel += errors.depth()) {
        const float* deltas =
            &output_deltas_(row / shape.pixels(), first + row % shape.pixels() * shape.channels);
        for (int unit = 0; unit < shape.channels; ++unit) {
          const std::uint32_t bits = bits_as<Value>(deltas[unit]);
          std::memcpy(pixel + unit, &bits, sizeof(Value));
        }
      }
    });
    first += shape.size();
  }

  for (Node node = network.last(); node > 0; --node) {
    find_deltas(model, node, gradients[node - 1]);
    propagate_back(model, node, gradients[node - 1].weights);
  }
  return error;
}

void BatchGradient::prepare(const TrainingNetwork& model, int examples) {
  const Network& network = model.network;
  std::vector<Number> numbers(network.layers.size() + 1, model.number);
  for (const Node head : network.heads()) numbers[head] = Number::float32;
  layout_.reset(network, network.input, examples, numbers);
  buffers_.resize(numbers.size());
  const int group = per_word(model.number);
  for (Node node = 1; node <= network.last(); ++node) {
    const Layer& layer = network.layer(node);
    const Plane& plane = layout_.planes[node];
    Buffers& buffers = buffers_[node];
    const bool has_sums = model.norms[node - 1].is_used() || model.winograd[node - 1];
    buffers.sums.reset(plane.shape(), 0, plane.depth(), has_sums ? examples : 0, model.number);
    buffers.sum_rows = buffers.sums.pixels();
    buffers.errors.reset(plane.shape(), plane.border(), plane.depth(), examples, model.number);
    buffers.scale.setOnes(1, plane.depth());
    buffers.weight_taps = tap_offsets(layer, layout_.planes[layer.input], 1);
    buffers.weight_windows = layout_.layers[node].windows;
    buffers.weight_windows.resize((examples + group - 1) / group * plane.shape().pixels());
    for (int& offset : buffers.weight_taps) offset *= group;
    for (int& offset : buffers.weight_windows) offset *= group;
    buffers.gradient_rows = ramp(layer.inputs(), plane.depth());
    prepare_deltas(layer, node, model.number);
  }
  outputs_.resize(examples, network.output_size());
  output_deltas_.resizeLike(outputs_);
}

// Input pixel y is seen at row k of the window of output pixel (y + border - k) / stride.
void BatchGradient::prepare_deltas(const Layer& layer, Node node, Number number) {
  const Plane& plane = layout_.planes[node];
  const Plane& below = layout_.planes[layer.input];
  const Shape shape = below.shape();
  const int stride = layer.is_convolution() ? layer.window.stride : shape.pixels();
  const int border = layer.window.border;
  const int overhang = std::max({(layer.window.size - 1 - border) / stride,
                                 (shape.height - 1 + border) / stride + 1 - plane.shape().height,
                                 (shape.width - 1 + border) / stride + 1 - plane.shape().width, 0});
  Buffers& buffers = buffers_[node];
  Plane& deltas = buffers.deltas;
  deltas.reset(plane.shape(), layer.input > 0 ? overhang : 0, plane.depth(), plane.examples(),
               number);
  buffers.delta_rows = deltas.pixels();
  buffers.phases.clear();
  if (layer.input == 0) return;
  const int width = window_shape(layer, shape).width;
  for (const auto& [y, x, window_pixels] : phases_of(layer, shape)) {
    const Shape count{(shape.height - 1 - y) / stride + 1, (shape.width - 1 - x) / stride + 1};
    PhaseOffsets phase{deltas.grid(0, 0, 1, count), {}, below.grid(y, x, stride, count)};
    for (const int pixel : window_pixels) {
      const int start = (y + border - pixel / width) / stride * deltas.line() +
                        (x + border - pixel % width) / stride * deltas.depth();
      for (int unit = 0; unit < layer.units(); unit += per_word(number)) {
        phase.taps.push_back(start + unit);
      }
    }
    buffers.phases.push_back(std::move(phase));
  }
}

void BatchGradient::propagate_forward(const TrainingNetwork& model, Node node,
                                      LayerGradient& gradient) {
  const Layer& layer = model.network.layer(node);
  const BatchNorm& norm = model.norms[node - 1];
  const LayerOffsets& offsets = layout_.layers[node];
  Buffers& buffers = buffers_[node];
  Plane& plane = layout_.planes[node];
  Plane& below = layout_.planes[layer.input];
  const Gathered windows{below.data(), offsets.windows, offsets.taps, model.number};
  if (const auto& winograd = model.winograd[node - 1]) {
    winograd->propagate_forward(below, offsets.windows, buffers.sums, buffers.winograd);
  } else if (norm.is_used()) {
    multiply(windows, packed(model.forward[node - 1]), buffers.sums.at(buffers.sum_rows));
  }
  copy_padded(layer.bias, buffers.shift);
  if (norm.is_used()) {
    if (model.frozen_statistics) {
      copy_padded(norm.mean, gradient.mean);
      copy_padded(norm.variance, gradient.variance);
    } else {
      find_statistics(buffers.sums, gradient.mean, gradient.variance);
    }
    copy_padded(norm.gain, buffers.scale);
    buffers.scale.array() *= inverse_deviation(gradient.variance).array();
    buffers.shift -= gradient.mean.cwiseProduct(buffers.scale);
  }

  Epilogue epilogue{buffers.scale.data(), buffers.shift.data()};
  if (layer.shortcut) epilogue.addend = layout_.planes[*layer.shortcut].at(offsets.shortcuts);
  if (layer.activation == Activation::relu) epilogue.floor = 0;
  if (buffers.sums.examples() > 0) {
    finish_sums(buffers.sums, epilogue, plane.at(offsets.results));
  } else {
    multiply(windows, packed(model.forward[node - 1]), plane.at(offsets.results), epilogue);
  }
  if (layer.activation != Activation::relu) {
    activate(layer.activation, {plane.data(), plane.size()});
  }
}

// From -∂E/∂o to -∂E/∂sums, with the gradients of bias, gain and the shortcut on the way.
void BatchGradient::find_deltas(const TrainingNetwork& model, Node node, LayerGradient& gradient) {
  const Layer& layer = model.network.layer(node);
  const LayerOffsets& offsets = layout_.layers[node];
  Buffers& buffers = buffers_[node];
  Plane& plane = layout_.planes[node];
  // The objective has already allowed for the output units' slope.
  const Activation activation = model.network.is_head(node) ? Activation::linear : layer.activation;
  const bool is_relu = activation == Activation::relu;  // done below, to save a pass
  if (!is_relu) {
    scale_by_slope(activation, {plane.data(), plane.size()}, {buffers.errors.data(), plane.size()});
  }
  Plane* skipped = layer.shortcut ? &buffers_[*layer.shortcut].errors : nullptr;
  if (layer.shortcut && !std::exchange(buffers_[*layer.shortcut].has_errors, true))
    skipped->clear();

  const bool is_normalised = model.norms[node - 1].is_used();
  const int count = static_cast<int>(offsets.results.size());
  const int width = plane.depth();
  const int* delta_rows = buffers.delta_rows.data();
  gradient.bias.setZero(1, width);
  gradient.gain.setZero(1, width);
  vectorised_for(model.number, [&]<typename Isa, typename Value>(Isa, Value) {
    const Value* outputs = plane.data<Value>();
    const Value* errors = buffers.errors.data<Value>();
    const Value* sums = buffers.sums.data<Value>();
    Value* deltas = buffers.deltas.data<Value>();
    Value* skips = skipped != nullptr ? skipped->data<Value>() : nullptr;
    const int* pixels = offsets.results.data();
    const int* skip_rows = offsets.shortcuts.data();
    each_band<Isa>(count, width, [=, &gradient](int first, int end, int column) {
      typename Isa::Floats total{};
      typename Isa::Floats weighted{};
      for (int row = first; row < end; ++row) {
        auto delta = load_floats<Isa>(errors + pixels[row] + column);
        if (is_relu) {
          const auto output = load_floats<Isa>(outputs + pixels[row] + column);
          Instructions<Isa>::keep_if_positive(delta, output);
        }
        store_floats<Isa>(deltas + delta_rows[row] + column, delta);
        if (skips != nullptr) {
          Value* skip = skips + skip_rows[row] + column;
          store_floats<Isa>(skip, load_floats<Isa>(skip) + delta);
        }
        total += delta;
        if (is_normalised) weighted += delta * load_floats<Isa>(sums + row * width + column);
      }
      add_to(&gradient.bias(column), total);
      add_to(&gradient.gain(column), weighted);
    });
  });
  if (!is_normalised) return;

  const Row spread = inverse_deviation(gradient.variance);
  gradient.gain = (gradient.gain - gradient.bias.cwiseProduct(gradient.mean)).cwiseProduct(spread);
  // Every sum also moves the batch's mean and variance, unless those are frozen.
  const float share = model.frozen_statistics ? 0 : 1 / static_cast<float>(count);
  const Row slopes = share * buffers.scale.cwiseProduct(gradient.gain).cwiseProduct(spread);
  const Row shifts =
      share * buffers.scale.cwiseProduct(gradient.bias) - slopes.cwiseProduct(gradient.mean);
  vectorised_for(model.number, [&]<typename Isa, typename Value>(Isa, Value) {
    using Floats = typename Isa::Floats;
    const Value* sums = buffers.sums.data<Value>();
    Value* deltas = buffers.deltas.data<Value>();
    each_band<Isa>(
        count, width, [&, sums, deltas, delta_rows, width](int first, int end, int column) {
          const auto scale = load<Floats>(&buffers.scale(column));
          const auto slope = load<Floats>(&slopes(column));
          const auto shift = load<Floats>(&shifts(column));
          for (int row = first; row < end; ++row) {
            Value* delta = deltas + delta_rows[row] + column;
            store_floats<Isa>(delta, load_floats<Isa>(delta) * scale - shift -
                                         load_floats<Isa>(sums + row * width + column) * slope);
          }
        });
  });
}

// This sum runs over pixels, so in bfloat16 each word must hold two pixels' values: the same
// pixel's, from an example in the first half of the batch and from one in the second.
void BatchGradient::weight_gradient(const Layer& layer, Node node, Matrix& gradient) {
  Buffers& buffers = buffers_[node];
  Plane& below = layout_.planes[layer.input];
  Plane& deltas = buffers.deltas;
  const bool is_paired = deltas.number() == Number::bfloat16;
  const int half = (deltas.examples() + 1) / 2;
  const int rows = static_cast<int>(buffers.weight_windows.size());
  const int width = deltas.depth();
  grow(packed_deltas_, Eigen::Index{rows} * width);
  if (is_paired) grow(paired_inputs_, Eigen::Index{half} * below.example_size());
  vectorised([&](auto /*isa*/) {
    if (is_paired) {
      const int size = half * below.example_size();
      interleave(below.data<Bfloat16>(), size, size, paired_inputs_.data());
    }
    const int run = deltas.shape().width * width;  // a line of pixels
    for (int row = 0; row < rows; row += deltas.shape().width) {
      float* words = &packed_deltas_[Eigen::Index{row} * width];
      const int start = buffers.delta_rows[row];
      if (is_paired) {
        interleave(deltas.data<Bfloat16>() + start, half * deltas.example_size(), run, words);
      } else {
        std::copy_n(deltas.data() + start, run, words);
      }
    }
  });
  gradient.setZero(layer.inputs(), width);
  multiply_add({is_paired ? paired_inputs_.data() : below.data(), buffers.weight_taps,
                buffers.weight_windows, deltas.number()},
               {packed_deltas_.data(), width}, {gradient.data(), buffers.gradient_rows});
}

void BatchGradient::propagate_back(const TrainingNetwork& model, Node node, Matrix& gradient) {
  const Layer& layer = model.network.layer(node);
  Buffers& below = buffers_[layer.input];
  if (const auto& winograd = model.winograd[node - 1]) {
    if (!std::exchange(below.has_errors, true)) below.errors.clear();
    return winograd->propagate_back(layout_.planes[layer.input], layout_.layers[node].windows,
                                    buffers_[node].deltas, below.errors, gradient,
                                    buffers_[node].winograd);
  }
  weight_gradient(layer, node, gradient);
  Eigen::Index first_row = 0;
  for (const PhaseOffsets& phase : buffers_[node].phases) {
    const Scattered errors = below.errors.at(phase.results);
    multiply({buffers_[node].deltas.data(), phase.windows, phase.taps, model.number},
             packed(model.backward[node - 1], first_row), errors,
             {.addend = below.has_errors ? errors : Scattered{}});
    first_row += std::ssize(phase.taps);
  }
  below.has_errors = true;
}

}  // namespace facedir
