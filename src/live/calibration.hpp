#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "face/angles.hpp"
#include "image/geometry.hpp"

namespace facedir {

// One person's resting pose before one camera, and how far they turn in comfort.
struct Calibration {
  Angles centre;
  // The range of motion: yaw (x) and pitch (y) from the centre, for left, right, up and down.
  // Few people turn along an axis. A direction without one starts where it does uncalibrated.
  std::array<std::optional<Point>, 4> range;

  bool has_range() const { return range != decltype(range){}; }

  // The pose as seen from the centre, stretched so that each extreme lies on its axis, and the
  // boundary a little over half way to it.
  Rotation apply(const Rotation& rotation) const;
};

// From the poses that were held for left, right, up, down and straight, in that order. It leaves
// out a direction that is missing, too slight or too like another. None without a centre.
std::optional<Calibration> learn_calibration(const std::array<std::vector<Rotation>, 5>& held);

// As JSON text, and back. `name` is for messages.
std::string serialise(const Calibration& calibration);
Calibration parse_calibration(std::string_view text, const std::string& name);

}  // namespace facedir
