#pragma once

#include <numbers>
#include <opencv2/core/matx.hpp>

#include "face/face.hpp"

// With x right, y down and z into the picture, a head's rotation is
// R = Rx(-pitch) Ry(yaw) Rz(roll), and the face points along -R z.

namespace facedir {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

using Rotation = cv::Matx33f;

Rotation to_rotation(Angles angles);
Angles to_angles(const Rotation& rotation);

// The rotation that is closest to any 3x3 matrix.
Rotation nearest_rotation(const cv::Matx33f& matrix);

// The same head in a mirror.
Rotation mirrored(const Rotation& rotation);

inline cv::Vec3f facing(const Rotation& rotation) {
  return {-rotation(0, 2), -rotation(1, 2), -rotation(2, 2)};
}

// The size of the turn from one to the other, in degrees.
float degrees_between(const Rotation& first, const Rotation& second);

}  // namespace facedir
