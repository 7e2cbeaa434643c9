#pragma once

#include <array>
#include <optional>
#include <vector>

#include "live/calibration.hpp"
#include "live/prompts.hpp"

namespace facedir {

// Prompts the user through the centre and the four directions, and notes the poses that they hold.
// Directions that failed get one more try at the end.
class GuidedCalibration {
 public:
  // One frame's prompt, given the user's pose if they are in view; nothing once they are over. It
  // waits for the user, and starts again if they were not seen at the centre.
  std::optional<Prompts::Step> advance(const std::optional<Rotation>& pose, double time);

  // For when the prompts are over.
  Calibration result() const { return learn_calibration(held_).value(); }

 private:
  void prompt_for(std::vector<Direction> poses);

  std::vector<Direction> poses_;
  std::optional<Prompts> prompts_;
  bool is_waiting_ = false;
  bool is_retrying_ = false;
  std::array<std::vector<Rotation>, 5> held_;  // by Direction
};

}  // namespace facedir
