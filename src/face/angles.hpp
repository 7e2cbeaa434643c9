#pragma once

#include <Eigen/Core>
#include <numbers>

#include "face/face.hpp"

// With x right, y down and z into the picture, a head's rotation is
// R = Rx(-pitch) Ry(yaw) Rz(roll), and the face points along -R z.

namespace facedir {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

using Rotation = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;

Rotation to_rotation(Angles angles);
Angles to_angles(const Rotation& rotation);

// The rotation that is closest to any 3x3 matrix.
Rotation nearest_rotation(const Rotation& matrix);

// The same head in a mirror.
Rotation mirrored(const Rotation& rotation);

inline Eigen::Vector3f facing(const Rotation& rotation) { return -rotation.col(2); }

// The same head in a picture that is turned clockwise by so many quarters.
Rotation turned(const Rotation& rotation, int quarters);

// By how many quarters, 0 to 3, a head lies clockwise from upright. That goes by its chin-to-crown
// axis, and is 0 unless the axis clearly leans past 45° in the picture.
// `caution` scales how much further a head in profile must lean, which might only be tipped.
int quarter_turns(const Rotation& rotation, float caution = 1);

// The size of the turn from one to the other, in degrees.
float degrees_between(const Rotation& first, const Rotation& second);

}  // namespace facedir
