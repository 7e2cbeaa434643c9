#include "live/usual_pose.hpp"

#include <cmath>

namespace facedir {

void UsualPose::add(Angles angles) {
  constexpr float kCell = 3;  // degrees
  const std::pair cell(std::lround(angles.yaw / kCell), std::lround(angles.pitch / kCell));
  cells_.try_emplace(cell, Eigen::Array4d::Zero()).first->second +=
      Eigen::Array4d(angles.yaw, angles.pitch, angles.roll, 1);
}

void UsualPose::add(const UsualPose& other) {
  for (const auto& [cell, sums] : other.cells_) {
    cells_.try_emplace(cell, Eigen::Array4d::Zero()).first->second += sums;
  }
}

// The mean of the fullest neighbourhood.
Angles UsualPose::result() const {
  constexpr double kRadius = 3.5;  // cells
  Eigen::Array4d best(0, 0, 0, 0.5);
  for (const auto& [middle, own] : cells_) {
    Eigen::Array4d near = Eigen::Array4d::Zero();
    for (const auto& [cell, sums] : cells_) {
      if (std::hypot(cell.first - middle.first, cell.second - middle.second) <= kRadius)
        near += sums;
    }
    if (near[3] > best[3]) best = near;
  }
  const Eigen::Array4f mean = (best / best[3]).cast<float>();
  return {mean[0], mean[1], mean[2]};
}

}  // namespace facedir
