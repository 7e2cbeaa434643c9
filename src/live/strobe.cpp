#include "live/strobe.hpp"

#include <algorithm>
#include <utility>

namespace facedir {
namespace {

// From a grid of single pixels; the second channel is green in every colour format.
float brightness_of(const ImageView& frame, Box region) {
  constexpr int kSteps = 12;
  const int channels = channels_of(frame.format);
  const auto place = [](float start, float length, int step, int count) {
    const float at = start + length * (static_cast<float>(step) + 0.5F) / kSteps;
    return static_cast<int>(std::clamp(at, 0.0F, static_cast<float>(count - 1)));
  };
  int sum = 0;
  for (int down = 0; down < kSteps; ++down) {
    const std::uint8_t* row = frame.row(place(region.y, region.height, down, frame.height));
    for (int across = 0; across < kSteps; ++across) {
      sum += row[place(region.x, region.width, across, frame.width) * channels + (channels > 1)];
    }
  }
  const float black = frame.format == PixelFormat::luma ? kLumaBlack : 0;
  return std::max(static_cast<float>(sum) / (kSteps * kSteps) - black, 0.0F);
}

}  // namespace

bool StrobeDetector::is_unlit(const ImageView& frame, Box lit) {
  constexpr int kLongestRun = 2;  // frames
  const bool is_dark = brightness_of(frame, region_) < 0.6F * brightness_;
  if (is_dark && dark_frames_ < kLongestRun) {
    ++dark_frames_;
    lit_frames_ = 0;
    return flashes_ >= 2;
  }
  const bool has_flashed = std::exchange(dark_frames_, 0) > 0;
  lit_frames_ = std::min(lit_frames_ + 1, 100);
  // A dropped frame puts two lit ones in a row, so a few of those do not end it.
  flashes_ = is_dark || lit_frames_ > 2 * kLongestRun ? 0 : std::min(flashes_ + has_flashed, 2);
  region_ = lit;
  brightness_ = brightness_of(frame, region_);
  return false;
}

}  // namespace facedir
