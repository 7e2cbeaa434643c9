#pragma once

#include <optional>

#include "face/angles.hpp"

namespace facedir {

// A one-euro filter (Casiez, Roussel and Vogel, 2012) on a rotation: heavy smoothing while the head
// is still and next to none while it turns. Once the head has settled, a little slack takes up what
// jitter is left, so that a still head reads the same from frame to frame.
class RotationSmoother {
 public:
  // `time` is in seconds.
  Rotation smooth(const Rotation& measured, double time);

 private:
  std::optional<double> last_time_;
  double last_moving_ = 0;
  Rotation filtered_ = Rotation::Identity();  // not quite orthonormal
  Rotation speed_ = Rotation::Zero();         // per second
  Rotation shown_ = Rotation::Identity();
};

}  // namespace facedir
