#pragma once

#include <deque>
#include <optional>

#include "face/angles.hpp"

namespace facedir {

// Waits for a head to hold still for a moment. The longer that takes, as with a tremor, the more
// movement it allows.
class SteadyPose {
 public:
  // The mean pose of that moment, once there is one.
  std::optional<Rotation> update(const Rotation& pose, double time);

 private:
  std::optional<double> start_;
  std::deque<std::pair<double, Rotation>> recent_;
};

}  // namespace facedir
