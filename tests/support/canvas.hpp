#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/image_view.hpp"

namespace facedir::test {

// A committed sample at half its size, 64x60, compiled in. `number` is 1 to 10.
ImageView small_sample(const std::string& direction, int number = 1);

// An empty room in grey pixels, to put heads in without OpenCV.
class Canvas {
 public:
  Canvas(int width, int height);

  // A sample's head, `scale` times its full size, with its centre at `at`.
  Canvas& add_head(const std::string& direction, Point at, float scale = 1, int number = 1);

  ImageView view() const { return {pixels_.data(), width_, height_, width_}; }

 private:
  int width_;
  int height_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace facedir::test
