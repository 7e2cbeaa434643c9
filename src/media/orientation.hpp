#pragma once

#include <opencv2/core.hpp>

namespace facedir {

// What turns stored pixels upright: first the transposition, then the flips.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;

  // From the value of the EXIF and TIFF tag, 1 to 8. Any other leaves the pixels alone.
  static Orientation from_tag(int tag) {
    if (tag < 1 || tag > 8) return {};
    return {tag > 4, tag % 4 >= 2, tag % 4 == 3 || tag % 4 == 0};
  }

  // The pixels themselves, if they are upright already.
  cv::Mat apply(const cv::Mat& stored) const {
    if (!transpose && !flip_x && !flip_y) return stored;
    cv::Mat upright;
    if (transpose) cv::transpose(stored, upright);
    if (flip_x || flip_y)
      cv::flip(transpose ? upright : stored, upright, flip_y ? -int{flip_x} : 1);
    return upright;
  }
};

}  // namespace facedir
