#pragma once

#include <functional>
#include <memory>
#include <span>

#include "nn/matrix.hpp"
#include "nn/optimiser.hpp"

namespace facedir {

// The first layer holds nearly all the weights, so learning one example at a time is as fast as it
// is. These kernels all follow the same rule, Δw(n) = η δ x + α Δw(n - 1), to float precision.
//   plain    touches every weight for every example
//   blocked  gathers the work of 24 examples into matrix products; for any number of examples
//   dual     keeps the weights as a mixture of the examples; fastest while those are few
enum class Kernel { automatic, plain, blocked, dual };

// Weights have a row per input and a last one for the bias, and are padded. Inputs have a row per
// example, end in the lecture's x0 = 1, are padded, and must outlive the layer.
struct FirstLayerSetup {
  Matrix weights;
  const Matrix& inputs;
  const Matrix& validation_inputs;
  StepSize step;
};

class FirstLayer {
 public:
  virtual ~FirstLayer() = default;

  // Writes net for the first of the `upcoming` examples, which are the rest of the epoch in order.
  virtual void find_sums(std::span<const int> upcoming, float* net) = 0;

  // Learns from that example, given its error terms δ.
  virtual void update(const Row& delta) = 0;

  // These two are for the end of an epoch.
  virtual Matrix validation_sums() const = 0;
  virtual std::function<Matrix()> snapshot() const = 0;
};

std::unique_ptr<FirstLayer> make_first_layer(Kernel kernel, FirstLayerSetup setup);

}  // namespace facedir
