#pragma once

#include "image/image_view.hpp"

namespace facedir {

// Knows the unlit frames of a camera that lights only every second or third, as the infrared ones
// of laptops do. Until that has happened twice in a row, a dark frame is a frame like any other.
class StrobeDetector {
 public:
  // `lit` is the part of the last lit frame to judge by: the lamp reaches a face, and not the room.
  bool is_unlit(const ImageView& frame, Box lit);

 private:
  Box region_;
  float brightness_ = 0;  // of `region_` in the last lit frame
  int dark_frames_ = 0;   // in a row
  int lit_frames_ = 0;
  int flashes_ = 0;
};

}  // namespace facedir
