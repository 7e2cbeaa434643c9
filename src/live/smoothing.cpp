#include "live/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace facedir {

Rotation RotationSmoother::smooth(const Rotation& measured, double time) {
  constexpr float kStillCutoff = 0.5F;      // Hz
  constexpr float kCutoffPerSpeed = 0.08F;  // Hz for each degree a second
  constexpr float kSpeedCutoff = 1.5F;      // Hz
  constexpr float kSlack = 1.2F;            // degrees
  constexpr float kMoving = 10;             // degrees a second
  constexpr double kSettling = 0.4;         // seconds; after a gap as long, the past says nothing
  const std::optional<double> before = std::exchange(last_time_, time);
  if (!before || time - *before > kSettling || time <= *before) {
    speed_.setZero();
    last_moving_ = time;
    return shown_ = filtered_ = measured;
  }
  const auto interval = static_cast<float>(time - *before);
  const auto share = [&](float cutoff) { return 1 - std::exp(-360 * kDegree * cutoff * interval); };
  speed_ += ((measured - filtered_) * (1 / interval) - speed_) * share(kSpeedCutoff);
  const auto degrees_a_second = static_cast<float>(speed_.norm() / std::sqrt(2.0)) / kDegree;
  const float cutoff = kStillCutoff + kCutoffPerSpeed * std::max(degrees_a_second - kMoving, 0.0F);
  filtered_ += (measured - filtered_) * share(cutoff);

  const float slack = time - last_moving_ < kSettling ? 0 : kSlack;
  const float distance = degrees_between(shown_, filtered_);
  if (distance - slack > kMoving * interval) last_moving_ = time;
  if (distance > slack)
    shown_ = nearest_rotation(shown_ + (filtered_ - shown_) * (1 - slack / distance));
  return shown_;
}

}  // namespace facedir
