#pragma once

#include <cstddef>
#include <cstdint>

#include "image/geometry.hpp"

namespace facedir {

// One byte for each channel, in this order. Alpha is ignored.
enum class PixelFormat { grey, rgb, bgr, rgba, bgra };

constexpr int channels_of(PixelFormat format) {
  if (format == PixelFormat::grey) return 1;
  return format == PixelFormat::rgb || format == PixelFormat::bgr ? 3 : 4;
}

// Pixels that somebody else owns, top row first.
struct ImageView {
  const std::uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  std::ptrdiff_t stride = 0;  // bytes from one row to the next
  PixelFormat format = PixelFormat::grey;

  const std::uint8_t* row(int y) const { return data + y * stride; }
  bool empty() const { return data == nullptr || width <= 0 || height <= 0; }
  Box bounds() const { return {0, 0, static_cast<float>(width), static_cast<float>(height)}; }
};

}  // namespace facedir
