#include "nn/batch_gradient.hpp"

#include <utility>

#include "nn/lanes.hpp"
#include "nn/product.hpp"

namespace facedir {
namespace {

auto inverse_deviation(const Matrix& variance) { return (variance.array() + 1e-5F).rsqrt(); }

// Calls `visit(row, column)` for each vector of a padded matrix. It returns two vectors, which are
// summed down the columns into `first` and `second`.
template <typename Visit>
void sum_columns(const Matrix& shape, Matrix& first, Matrix& second, Visit visit) {
  constexpr Eigen::Index kBand = 64;  // rows that stay in cache, with their sums in registers
  first.setZero(1, shape.cols());
  second.setZero(1, shape.cols());
  for (Eigen::Index start = 0; start < shape.rows(); start += kBand) {
    const Eigen::Index end = std::min(start + kBand, shape.rows());
    for (Eigen::Index column = 0; column < shape.cols(); column += kLanes) {
      Lanes first_sum{};
      Lanes second_sum{};
      for (Eigen::Index row = start; row < end; ++row) {
        const auto [to_first, to_second] = visit(row, column);
        first_sum += to_first;
        second_sum += to_second;
      }
      store(&first(column), load(&first(column)) + first_sum);
      store(&second(column), load(&second(column)) + second_sum);
    }
  }
}

struct LanePair {
  Lanes first;
  Lanes second;
};

}  // namespace

Trainee::Trainee(Network start, bool normalise)
    : network(std::move(start)),
      normalisers(network.layers.size()),
      packed(network.layers.size()),
      transposed(network.layers.size()) {
  validate(network);
  for (std::size_t index = 0; index < network.layers.size(); ++index) {
    const int units = network.layers[index].units();
    if (normalise && index + 1 < network.layers.size()) {
      normalisers[index] = {Matrix::Ones(1, units), Matrix::Zero(1, units), Matrix::Ones(1, units)};
    }
    repack(index);
  }
}

void Trainee::repack(std::size_t layer) {
  copy_padded(network.layers[layer].weights, packed[layer]);
  if (layer > 0) copy_padded(network.layers[layer].weights.transpose(), transposed[layer]);
}

Network Trainee::folded() const {
  Network result = network;
  for (std::size_t index = 0; index < normalisers.size(); ++index) {
    const Normaliser& normaliser = normalisers[index];
    if (!normaliser.is_used()) continue;
    const Row scale = normaliser.gain.array() * inverse_deviation(normaliser.variance);
    result.layers[index].weights.array().rowwise() *= scale.array();
    result.layers[index].bias -= normaliser.mean.cwiseProduct(scale);
  }
  return result;
}

double BatchGradient::compute(const Trainee& trainee, const Batch& batch,
                              const Objective& objective) {
  const int examples = static_cast<int>(batch.inputs.rows());
  const std::size_t layers = trainee.network.layers.size();
  prepare(trainee.network, examples);
  layout_.place_input(batch.inputs.data(), planes_[0].data());
  for (std::size_t index = 0; index < layers; ++index) propagate_forward(trainee, index);

  const Plane& last = layout_.planes.back();
  const auto as_pixels = [&](auto& values) {
    const Eigen::Index pixels = std::ssize(last.pixels);
    return Eigen::Map<Matrix>(values.data(), pixels, values.size() / pixels)
        .leftCols(last.shape.channels);
  };
  as_pixels(outputs_) = as_pixels(planes_.back());
  output_deltas_.setZero();
  const double error = objective(outputs_, batch.targets, output_deltas_);
  as_pixels(errors_.back()) = as_pixels(output_deltas_);

  for (std::size_t index = layers; index-- > 0;) {
    find_deltas(trainee, index);
    propagate_back(trainee, index);
  }
  return error;
}

void BatchGradient::prepare(const Network& network, int examples) {
  if (outputs_.rows() == examples) return;
  layout_ = Layout(network, network.input, examples);
  planes_.clear();
  for (const Plane& plane : layout_.planes) planes_.emplace_back(Row::Zero(plane.size()));
  errors_ = planes_;
  buffers_.assign(network.layers.size(), {});
  gradients_.resize(network.layers.size());
  for (std::size_t index = 0; index < network.layers.size(); ++index) {
    const Layer& layer = network.layers[index];
    const int width = padded(layer.units());
    Buffers& buffers = buffers_[index];
    buffers.sums.resize(std::ssize(layout_.reaches[index].windows), width);
    buffers.deltas.resizeLike(buffers.sums);
    buffers.scale.setOnes(1, width);
    buffers.sum_rows = ramp(buffers.sums.rows(), width);
    buffers.gradient_rows = ramp(layer.inputs(), width);
    buffers.units = ramp(layer.units());
    gradients_[index].weights.resize(layer.inputs(), width);
  }
  outputs_.resize(examples, network.output_shape().size());
  output_deltas_.resizeLike(outputs_);
}

void BatchGradient::propagate_forward(const Trainee& trainee, std::size_t index) {
  const Layer& layer = trainee.network.layers[index];
  const Normaliser& normaliser = trainee.normalisers[index];
  const Reach& reach = layout_.reaches[index];
  Buffers& buffers = buffers_[index];
  LayerGradient& gradient = gradients_[index];
  const Matrix& sums = buffers.sums;
  multiply({planes_[index].data(), reach.windows, reach.taps}, strided(trainee.packed[index]),
           {buffers.sums.data(), buffers.sum_rows});

  copy_padded(layer.bias, buffers.shift);
  if (normaliser.is_used()) {
    if (trainee.frozen_statistics) {
      copy_padded(normaliser.mean, gradient.mean);
      copy_padded(normaliser.variance, gradient.variance);
    } else {
      sum_columns(sums, gradient.mean, gradient.variance, [&](auto row, auto column) {
        const Lanes sum = load(&sums(row, column));
        return LanePair{sum, sum * sum};
      });
      const auto count = static_cast<float>(sums.rows());
      gradient.mean /= count;
      gradient.variance = (gradient.variance / count - gradient.mean.cwiseAbs2()).cwiseMax(0);
    }
    copy_padded(normaliser.gain, buffers.scale);
    buffers.scale.array() *= inverse_deviation(gradient.variance);
    buffers.shift -= gradient.mean.cwiseProduct(buffers.scale);
  }

  const bool is_relu = layer.activation == Activation::relu;
  const float floor = is_relu ? 0 : kNoFloor;
  Row& outputs = planes_[index + 1];
  const Eigen::Index width = sums.cols();
  const float* sum = sums.data();
  const float* scale = buffers.scale.data();
  const float* shift = buffers.shift.data();
  for (const int pixel : layout_.planes[index + 1].pixels) {
    float* output = &outputs[pixel];
    for (Eigen::Index unit = 0; unit < width; unit += kLanes, sum += kLanes) {
      store(output + unit, at_least(load(sum) * load(scale + unit) + load(shift + unit), floor));
    }
  }
  if (!is_relu) activate(layer.activation, {outputs.data(), outputs.size()});
}

// From -∂E/∂o to -∂E/∂sums, with the gradients of bias and gain on the way.
void BatchGradient::find_deltas(const Trainee& trainee, std::size_t index) {
  Buffers& buffers = buffers_[index];
  LayerGradient& gradient = gradients_[index];
  const Row& outputs = planes_[index + 1];
  Row& errors = errors_[index + 1];
  // The objective has already allowed for the output units' slope.
  const bool is_hidden = index + 1 < buffers_.size();
  const Activation activation =
      is_hidden ? trainee.network.layers[index].activation : Activation::linear;
  const bool is_relu = activation == Activation::relu;  // done below, to save a pass
  if (!is_relu) {
    scale_by_slope(activation, {outputs.data(), outputs.size()}, {errors.data(), errors.size()});
  }
  const Eigen::Index width = buffers.sums.cols();
  const int* pixels = layout_.planes[index + 1].pixels.data();
  const float* sums = buffers.sums.data();
  float* deltas = buffers.deltas.data();
  sum_columns(buffers.sums, gradient.bias, gradient.gain,
              [=, error = errors.data(), output = outputs.data()](auto row, auto column) {
                Lanes delta = load(error + pixels[row] + column);
                if (is_relu) delta = load(output + pixels[row] + column) > 0 ? delta : Lanes{};
                store(deltas + row * width + column, delta);
                return LanePair{delta, delta * load(sums + row * width + column)};
              });
  if (!trainee.normalisers[index].is_used()) return;

  const Row spread = inverse_deviation(gradient.variance);
  gradient.gain = (gradient.gain - gradient.bias.cwiseProduct(gradient.mean)).cwiseProduct(spread);
  // Every sum also moves the batch's mean and variance, unless those are frozen.
  const float share = trainee.frozen_statistics ? 0 : 1 / static_cast<float>(buffers.sums.rows());
  const Row slope = share * buffers.scale.cwiseProduct(gradient.gain).cwiseProduct(spread);
  const Row offset =
      share * buffers.scale.cwiseProduct(gradient.bias) - slope.cwiseProduct(gradient.mean);
  const float* scale = buffers.scale.data();
  for (const float* end = sums + buffers.sums.size(); sums < end; sums += width, deltas += width) {
    for (Eigen::Index unit = 0; unit < width; unit += kLanes) {
      store(deltas + unit, load(deltas + unit) * load(scale + unit) -
                               load(sums + unit) * load(&slope[unit]) - load(&offset[unit]));
    }
  }
}

void BatchGradient::propagate_back(const Trainee& trainee, std::size_t index) {
  const Reach& reach = layout_.reaches[index];
  const Buffers& buffers = buffers_[index];
  Matrix& weights = gradients_[index].weights;
  weights.setZero();
  multiply_add({planes_[index].data(), reach.taps, reach.windows}, strided(buffers.deltas),
               {weights.data(), buffers.gradient_rows});
  if (index == 0) return;

  // Each line of a window lies in one piece, so it takes one product.
  const Matrix& transposed = trainee.transposed[index];
  const int lines = std::max(trainee.network.layers[index].window.size, 1);
  const int run = static_cast<int>(transposed.cols()) / lines;
  errors_[index].setZero();
  for (int line = 0; line < lines; ++line) {
    multiply_add({buffers.deltas.data(), buffers.sum_rows, buffers.units},
                 {&transposed(0, line * run), transposed.cols(), run},
                 {&errors_[index][line * layout_.planes[index].line()], reach.windows});
  }
}

}  // namespace facedir
