#pragma once

#include <cstdint>
#include <vector>

#include "nn/layout.hpp"
#include "nn/product.hpp"

namespace facedir {

// A convolution of 8-bit values by Winograd's tiles, for processors that multiply bytes no faster
// than 16-bit numbers. It gives the very sums of the plain product, with as few as a quarter of the
// multiplications.
class WinogradLayer {
 public:
  struct Scratch {
    std::vector<std::int16_t> inputs;
    std::vector<std::uint32_t> products;
  };

  // Whether tiles of this `side`, 2 or 4, are exact for such a layer.
  static bool suits(Window window, int channels, int side);

  // `weights` are packed for int16, and no larger than 127.
  WinogradLayer(Window window, int channels, int side, const Words32& weights);

  // `result` must be no smaller than a tile.
  void run(Plane& below, const LayerOffsets& offsets, Plane& result, const Epilogue& epilogue,
           Scratch& scratch) const;

  int side() const { return side_; }

 private:
  template <typename F>
  void run_with(Plane& below, const LayerOffsets& offsets, Plane& result, Epilogue epilogue,
                Scratch& scratch) const;

  Window window_;
  int side_;
  Words32 weights_;        // those of one product after those of another
  std::vector<int> taps_;  // of one product
};

}  // namespace facedir
