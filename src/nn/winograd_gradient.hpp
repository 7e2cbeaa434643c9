#pragma once

#include "nn/layout.hpp"
#include "nn/product.hpp"

namespace facedir {

// Backpropagation through a convolution in floats, by Winograd's tiles of 4x4 pixels. A 3x3 window
// needs a quarter of the multiplications, and a 4x4 one of stride 2 two fifths.
class WinogradGradient {
 public:
  struct Scratch {  // one layer's
    Matrix inputs;  // a row for each tile of each product, as is the next; on the way back, errors
    Matrix products;
    Matrix gradient;  // laid out as the weights are
  };

  static bool suits(const Layer& layer, Shape below);

  // `weights` are packed for floats.
  void repack(Window window, const Words32& weights);

  // `windows` are the offsets of each pixel's in `below`, and `sums` has no border.
  void propagate_forward(Plane& below, std::span<const int> windows, Plane& sums,
                         Scratch& scratch) const;

  // After that, finds the weights' `gradient` and adds to the `errors` of the plane below.
  void propagate_back(Plane& below, std::span<const int> windows, Plane& deltas, Plane& errors,
                      Matrix& gradient, Scratch& scratch) const;

 private:
  Window window_;
  Matrix forward_;   // the weights of one product after those of another
  Matrix backward_;  // each product's transposed
};

}  // namespace facedir
