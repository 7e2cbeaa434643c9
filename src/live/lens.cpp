#include "live/lens.hpp"

#include <cmath>

namespace facedir {

Lens::Lens(Box frame, std::optional<float> diagonal)
    : middle_(frame.centre()),
      focal_length_((diagonal ? std::hypot(frame.width, frame.height) : frame.size()) / 2 /
                    std::tan(diagonal.value_or(60) / 2 * kDegree)) {}

Eigen::Vector3f Lens::position_of(Box face) const {
  constexpr float kFaceHeight = 18;  // cm
  const Point offset = face.centre() - middle_;
  return Eigen::Vector3f(offset.x, offset.y, focal_length_) * (kFaceHeight / face.size());
}

// The shortest turn from the z axis to the line of sight, by Rodrigues' formula.
Rotation Lens::pose_of(const Rotation& seen, Box face) const {
  const Eigen::Vector3f sight = position_of(face).normalized();
  const Rotation cross{{0, 0, sight.x()}, {0, 0, sight.y()}, {-sight.x(), -sight.y(), 0}};
  return (Rotation::Identity() + cross + cross * cross / (1 + sight.z())) * seen;
}

}  // namespace facedir
