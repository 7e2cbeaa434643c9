#pragma once

#include <optional>
#include <vector>

#include "nn/fixed_point.hpp"
#include "nn/layout.hpp"
#include "nn/network.hpp"

namespace facedir {

// `fast` uses FixedPointNetwork where that is possible.
enum class Precision { full, fast };

// A network packed for running forward. It never changes, so threads can share it.
class ForwardPass {
 public:
  // One caller's buffers for one network. They are remade only when the input's size changes.
  class Scratch {
    friend class ForwardPass;
    Layout layout_;
    std::vector<Row> planes_;
    FixedPointNetwork::Planes fixed_planes_;
  };

  explicit ForwardPass(Network network, Precision precision = Precision::full);

  const Network& network() const { return network_; }

  // Runs `examples` inputs that lie one after another. The result has a row for each output pixel
  // of each example, and lives in `scratch`.
  MatrixView run(const float* inputs, Shape shape, int examples, Scratch& scratch) const;

  // One row of outputs for each row of inputs, for any number of them.
  Matrix run(const Matrix& inputs) const;

 private:
  void prepare(Shape shape, int examples, Scratch& scratch) const;
  void run_floats(const float* inputs, Scratch& scratch) const;

  Network network_;
  std::optional<FixedPointNetwork> fixed_point_;
  std::vector<Matrix> weights_;  // padded
  std::vector<Matrix> biases_;
};

}  // namespace facedir
