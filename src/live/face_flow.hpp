#pragma once

#include <optional>

#include "face/angles.hpp"
#include "image/image_view.hpp"
#include "nn/matrix.hpp"

namespace facedir {

// How far a face's own pixels move from frame to frame, which is some twenty times finer than a
// pose. It aligns a patch of the eyes and nose, which speech leaves alone, with a key frame (Lucas
// and Kanade, 1981); with a key frame, noise does not add up while the head is still.
class FaceFlow {
 public:
  // The movement since the last call, in face sizes. None at first, and if the patch is not found.
  std::optional<Point> update(const ImageView& frame, Box face, const Rotation& pose);

  void reset() { region_.reset(); }

 private:
  struct Match {
    Point shift;  // pixels, from the key frame
    float error;  // mean absolute, in standard deviations of the patch
  };

  void take_key_frame(const ImageView& frame, Box face, const Rotation& pose);
  Match align(const ImageView& frame, Point shift);

  std::optional<Box> region_;  // of the patch in the key frame
  Matrix key_;
  Matrix slope_x_;  // of `key_`, without its rim
  Matrix slope_y_;
  Matrix patch_;
  Point shift_;
  Point last_centre_;
};

}  // namespace facedir
