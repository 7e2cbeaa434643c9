#pragma once

#include <cstddef>
#include <cstdint>

#include "base/error.hpp"
#include "image/geometry.hpp"

namespace facedir {

constexpr int kMaxMegapixels = 250;

inline void require_within_limit(std::int64_t width, std::int64_t height) {
  if (static_cast<double>(width) * static_cast<double>(height) > kMaxMegapixels * 1e6) {
    throw Error("{}x{} pixels is more than the limit of {} megapixels", width, height,
                kMaxMegapixels);
  }
}

// One byte for each channel, in this order. Alpha is ignored. `luma` is video's grey, which runs
// from kLumaBlack to kLumaWhite.
enum class PixelFormat { grey, luma, rgb, bgr, rgba, bgra };

constexpr int kLumaBlack = 16;
constexpr int kLumaWhite = 235;

constexpr int channels_of(PixelFormat format) {
  if (format == PixelFormat::grey || format == PixelFormat::luma) return 1;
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
