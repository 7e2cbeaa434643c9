#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/files.hpp"
#include "face/angles.hpp"

namespace facedir {

// One person's resting pose before one camera, and how far they turn in comfort.
struct Calibration {
  Angles centre;
  // Yaw and pitch from the centre, for left, right, up and down. Few people turn along an axis.
  std::optional<std::array<cv::Vec2f, 4>> reach;

  // The pose as seen from the centre, stretched so that each reach lies on its axis, and the
  // boundary a little over half way to it.
  Rotation apply(const Rotation& rotation) const;
};

// From the poses that were held for left, right, up, down and straight, in that order. Throws if
// one is missing, or too like another.
Calibration learn_calibration(const std::array<std::vector<Rotation>, 5>& held);

Calibration load_calibration(const Path& path);
void save_calibration(const Calibration& calibration, const Path& path);

}  // namespace facedir
