#pragma once

#include <array>
#include <optional>
#include <vector>

#include "live/calibration.hpp"
#include "live/prompts.hpp"

namespace facedir {

// Prompts the user through the centre and the four directions, and notes the poses that they hold.
class GuidedCalibration {
 public:
  GuidedCalibration();

  // One frame's prompt, given the user's pose if they are in view; nothing once they are over.
  std::optional<Prompts::Step> advance(const std::optional<Rotation>& pose, double time);

  // Throws if a pose is missing, or too like another.
  Calibration result() const { return learn_calibration(held_); }

 private:
  Prompts prompts_;
  std::array<std::vector<Rotation>, 5> held_;  // by Direction
};

}  // namespace facedir
