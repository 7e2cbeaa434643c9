#pragma once

#include <optional>

#include "face/angles.hpp"
#include "image/geometry.hpp"

namespace facedir {

// A pinhole camera, which turns what is seen along a line of sight into the camera's own axes: x
// right, y down and z into the picture.
class Lens {
 public:
  // `diagonal` is the field of view from corner to corner, in degrees. Without it, the long side
  // spans 60°.
  Lens(Box frame, std::optional<float> diagonal);

  // In centimetres, for a face that is 18 cm tall.
  Eigen::Vector3f position_of(Box face) const;

  // `seen` is measured from the line between the camera and the face.
  Rotation pose_of(const Rotation& seen, Box face) const;

 private:
  Point middle_;
  float focal_length_;  // pixels
};

}  // namespace facedir
