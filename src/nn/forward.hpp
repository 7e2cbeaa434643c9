#pragma once

#include <optional>
#include <vector>

#include "nn/layout.hpp"
#include "nn/network.hpp"
#include "nn/winograd.hpp"

namespace facedir {

// `full` stays in floats. `fast` follows a network's quantisation; without one, it gives a lone
// example 16-bit weights in a large sigmoid first layer, which moves an output by about 1e-5.
// `fine` is the quantisation with twelve bits in place of eight.
enum class Precision { full, fine, fast };

// A network packed for running forward on this processor. It never changes, so threads can share
// it. Quantised sums are whole numbers, and the same on every processor.
class ForwardPass {
 public:
  // One caller's buffers for one network. They are remade only when the input's size changes.
  class Scratch {
   public:
    // After a run: a row for each pixel of each example. For heads, and fully connected layers
    // that are not quantised.
    MatrixView values(Node node);
    Shape shape(Node node) const { return layout_.planes[node].shape(); }

   private:
    friend class ForwardPass;
    Layout layout_;
    WinogradLayer::Scratch winograd_;
  };

  explicit ForwardPass(Network network, Precision precision = Precision::full);

  const Network& network() const { return network_; }

  // Runs `examples` inputs that lie one after another, and returns the last layer's values.
  MatrixView run(const float* inputs, Shape shape, int examples, Scratch& scratch) const;

  // One row of outputs for each row of inputs, for any number of them.
  Matrix run(const Matrix& inputs) const;

 private:
  struct PackedLayer {
    Words32 weights;
    Matrix scale;  // from a sum to the layer's own steps; padded, as is the bias
    Matrix bias;
    std::vector<WinogradLayer> winograd;  // larger tiles first
  };

  PackedLayer pack_layer(Node node, Number number, const Row& gain) const;
  void add_tiles(Node node);

  Network network_;
  std::vector<Quantisation> steps_;  // by node, as are the rest
  std::vector<Number> numbers_;
  std::vector<PackedLayer> layers_;
  std::optional<PackedLayer> compact_first_;
};

}  // namespace facedir
