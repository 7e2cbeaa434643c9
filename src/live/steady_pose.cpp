#include "live/steady_pose.hpp"

#include <algorithm>

namespace facedir {

std::optional<Rotation> SteadyPose::update(const Rotation& pose, double time) {
  constexpr double kMoment = 0.3;  // seconds
  if (!start_) start_ = time;
  recent_.emplace_back(time, pose);
  if (time - recent_.front().first < kMoment) return std::nullopt;
  while (time - recent_[1].first >= kMoment) recent_.pop_front();
  Rotation sum = Rotation::Zero();
  for (const auto& sample : recent_) sum += sample.second;
  const Rotation mean = nearest_rotation(sum);
  const double allowed = 1.5 + 0.5 * (time - *start_);  // degrees
  const bool is_steady = std::ranges::all_of(
      recent_, [&](const auto& sample) { return degrees_between(sample.second, mean) < allowed; });
  return is_steady ? std::optional(mean) : std::nullopt;
}

}  // namespace facedir
