#pragma once

#include <array>
#include <vector>

#include "base/files.hpp"
#include "face/angles.hpp"

namespace facedir {

// One person's resting pose before one camera, and how far they turn in comfort.
struct Calibration {
  Angles centre;
  std::array<float, 4> gains{1, 1, 1, 1};  // for left, right, up and down

  // The pose as seen from the centre, with each direction's angle multiplied by its gain.
  Rotation apply(const Rotation& rotation) const;
};

// From the poses that were held for left, right, up, down and straight, in that order. Each
// boundary comes to lie a little over half way to the pose. Throws if one is missing or too near.
Calibration learn_calibration(const std::array<std::vector<Rotation>, 5>& held);

Calibration load_calibration(const Path& path);
void save_calibration(const Calibration& calibration, const Path& path);

}  // namespace facedir
