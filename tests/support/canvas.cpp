#include "support/canvas.hpp"

#include <algorithm>
#include <array>

#include "image/resample.hpp"

// Made by: convert datasets/samples/{left,right,up,straight}/*.jpg -scale 50% -append samples.pgm
__asm__(".pushsection .rodata\n.incbin \"" FACEDIR_SOURCE
        "/tests/fixtures/samples.pgm\"\nsamples_end:\n.popsection\n");
extern "C" [[gnu::visibility("hidden")]] const std::uint8_t samples_end[];

namespace facedir::test {

ImageView small_sample(const std::string& direction, int number) {
  constexpr std::ptrdiff_t kWidth = 64;
  constexpr std::ptrdiff_t kHeight = 60;
  constexpr std::array kOrder{"left", "right", "up", "straight"};
  const auto from_end = 10 * (kOrder.end() - std::ranges::find(kOrder, direction)) - (number - 1);
  return {samples_end - from_end * kWidth * kHeight, kWidth, kHeight, kWidth};
}

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, 70) {
  std::fill(pixels_.begin() + std::ptrdiff_t{height * 4 / 5} * width, pixels_.end(), 45);
}

Canvas& Canvas::add_head(const std::string& direction, Point at, float scale, int number) {
  const ImageView sample = small_sample(direction, number);
  const float zoom = 2 * scale;
  Matrix head(height_, width_);
  resample(sample, view().bounds().moved(at * -1).scaled(1 / zoom).moved(sample.bounds().centre()),
           head);
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      const Point offset = (Point{static_cast<float>(x), static_cast<float>(y)} - at) / zoom;
      if (Point{offset.x / 15.2F, offset.y / 19.5F}.length() > 1) continue;
      pixels_[y * width_ + x] = static_cast<std::uint8_t>(std::lround(255 * head(y, x)));
    }
  }
  return *this;
}

}  // namespace facedir::test
