#include "nn/forward.hpp"

#include <algorithm>
#include <utility>

#include "nn/product.hpp"

namespace facedir {

ForwardPass::ForwardPass(Network network, Precision precision) : network_(std::move(network)) {
  if (precision == Precision::fast && FixedPointNetwork::can_run(network_)) {
    fixed_point_.emplace(network_);
    return;
  }
  for (const Layer& layer : network_.layers) {
    copy_padded(layer.weights, weights_.emplace_back());
    copy_padded(layer.bias, biases_.emplace_back());
  }
}

MatrixView ForwardPass::run(const float* inputs, Shape shape, int examples,
                            Scratch& scratch) const {
  const std::vector<Plane>& planes = scratch.layout_.planes;
  if (planes.empty() || planes[0].shape != shape || planes[0].examples != examples) {
    prepare(shape, examples, scratch);
  }
  float* outputs = scratch.planes_.back().data();
  if (fixed_point_) {
    fixed_point_->run(inputs, scratch.layout_, scratch.fixed_planes_, outputs);
  } else {
    run_floats(inputs, scratch);
  }
  const Plane& last = planes.back();
  return {outputs, std::ssize(last.pixels), last.shape.channels, Eigen::OuterStride(last.depth)};
}

void ForwardPass::prepare(Shape shape, int examples, Scratch& scratch) const {
  scratch.layout_ = Layout(network_, shape, examples);
  if (fixed_point_) FixedPointNetwork::pair_taps(scratch.layout_);
  const std::vector<Plane>& planes = scratch.layout_.planes;
  scratch.planes_.resize(planes.size());
  scratch.fixed_planes_.resize(planes.size());
  for (std::size_t index = 0; index < planes.size(); ++index) {
    if (fixed_point_ && index + 1 < planes.size()) {
      scratch.fixed_planes_[index].assign(planes[index].size(), 0);
    } else {
      scratch.planes_[index].setZero(planes[index].size());
    }
  }
}

void ForwardPass::run_floats(const float* inputs, Scratch& scratch) const {
  const Layout& layout = scratch.layout_;
  std::vector<Row>& planes = scratch.planes_;
  if (layout.planes[0].border > 0) {
    layout.place_input(inputs, planes[0].data());
    inputs = planes[0].data();
  }
  for (std::size_t index = 0; index < weights_.size(); ++index) {
    const Activation activation = network_.layers[index].activation;
    const bool is_relu = activation == Activation::relu;
    Row& outputs = planes[index + 1];
    multiply({inputs, layout.reaches[index].windows, layout.reaches[index].taps},
             strided(weights_[index]), {outputs.data(), layout.planes[index + 1].pixels},
             biases_[index].data(), is_relu ? 0 : kNoFloor);
    if (!is_relu) activate(activation, {outputs.data(), outputs.size()});
    inputs = outputs.data();
  }
}

Matrix ForwardPass::run(const Matrix& inputs) const {
  const int batch = network_.is_fully_connected() ? 48 : 2;  // as many as stay in cache
  const Shape output = network_.output_shape();
  Matrix outputs(inputs.rows(), output.size());
  Scratch scratch;
  for (int first = 0; first < inputs.rows(); first += batch) {
    const int count = std::min(batch, static_cast<int>(inputs.rows()) - first);
    const MatrixView result = run(inputs.row(first).data(), network_.input, count, scratch);
    Eigen::Map<Matrix>(outputs.row(first).data(), result.rows(), result.cols()) = result;
  }
  return outputs;
}

}  // namespace facedir
