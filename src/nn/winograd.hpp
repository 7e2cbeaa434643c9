#pragma once

#include <cstdint>
#include <vector>

#include "nn/layout.hpp"
#include "nn/product.hpp"

namespace facedir {

// A convolution of 8-bit values by Winograd's minimal filtering (Lavin and Gray, 2016), for
// processors that multiply bytes no faster than 16-bit numbers. It makes 2x2 pixels at a time, with
// 16 multiplications in place of 36 for a 3x3 window, and 36 in place of 64 for a 4x4 one of
// stride 2. In whole numbers it gives the very sums of the plain product.
class WinogradLayer {
 public:
  struct Scratch {
    std::vector<std::int16_t> inputs;
    Row products;
  };

  static bool suits(Window window, int channels);

  // `weights` are packed for int16, and no larger than 127.
  WinogradLayer(Window window, int channels, const Words32& weights);

  // `result` must be at least 2x2 pixels.
  void run(Plane& below, const LayerOffsets& offsets, Plane& result, const Epilogue& epilogue,
           Scratch& scratch) const;

 private:
  template <typename Filter>
  void run_with(Plane& below, const LayerOffsets& offsets, Plane& result, Epilogue epilogue,
                Scratch& scratch) const;

  int stride_;
  Words32 weights_;        // those of one product after those of another
  std::vector<int> taps_;  // of one product
};

}  // namespace facedir
