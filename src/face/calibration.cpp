#include "face/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "face/verdict.hpp"
#include "model/tensor_file.hpp"

namespace facedir {
namespace {

// The pose nearest to all the others, which a glance away does not move.
Rotation typical_pose(const std::vector<Rotation>& poses, Direction direction) {
  if (poses.size() < 3) {
    throw Error("calibration failed: no face was seen during '{}'", name_of(direction));
  }
  return std::ranges::min(poses, {}, [&](const Rotation& pose) {
    float total = 0;
    for (const Rotation& other : poses) total += degrees_between(pose, other);
    return total;
  });
}

float cross(cv::Vec2f first, cv::Vec2f second) {
  return first[0] * second[1] - first[1] * second[0];
}

// Each must lead its own way, and well apart from its two neighbours.
void require_distinct(const std::array<cv::Vec2f, 4>& reach, const std::string& what) {
  constexpr float kLeastReach = 4;  // degrees; less cannot be told from sitting still
  const std::array along{-reach[0][0], reach[1][0], reach[2][1], -reach[3][1]};
  const auto names = names_of(Direction{});
  for (std::size_t index = 0; index < reach.size(); ++index) {
    if (along.at(index) >= kLeastReach && cv::norm(reach.at(index)) < 360) continue;
    throw Error("{}: the head turned {:.0f}° {}, and at least {}° is needed", what,
                std::max(0.0F, along.at(index)), names.at(index), kLeastReach);
  }
  for (const int side : {0, 1}) {
    for (const int tilt : {2, 3}) {
      const float sine = cross(cv::normalize(reach.at(side)), cv::normalize(reach.at(tilt)));
      if ((side + tilt == 3 ? sine : -sine) > 0.35F) continue;
      throw Error("{}: {} and {} were too alike", what, names.at(side), names.at(tilt));
    }
  }
}

}  // namespace

Rotation Calibration::apply(const Rotation& rotation) const {
  constexpr float kBoundaryShare = 0.55F;
  const Angles seen = to_angles(to_rotation(centre).t() * rotation);
  if (!reach) return to_rotation(seen);
  // The pose is a mixture of one sideways reach and one vertical one: the pair that it lies
  // between.
  const cv::Vec2f pose(seen.yaw, seen.pitch);
  float best_fit = -INFINITY;
  cv::Vec2f stretched;
  for (const int side : {0, 1}) {
    for (const int tilt : {2, 3}) {
      const float area = cross(reach->at(side), reach->at(tilt));
      const float sideways = cross(pose, reach->at(tilt)) / area;
      const float vertical = cross(reach->at(side), pose) / area;
      if (std::min(sideways, vertical) <= best_fit) continue;
      best_fit = std::min(sideways, vertical);
      stretched = {sideways * (side == 0 ? -kSidewaysBoundary : kSidewaysBoundary),
                   vertical * (tilt == 2 ? kVerticalBoundary : -kVerticalBoundary)};
    }
  }
  // Further would flip the pose over.
  const auto limited = [](float angle) {
    return std::clamp(angle / kBoundaryShare, -75.0F, 75.0F);
  };
  return to_rotation({limited(stretched[0]), limited(stretched[1]), seen.roll});
}

Calibration learn_calibration(const std::array<std::vector<Rotation>, 5>& held) {
  const Rotation centre = typical_pose(held.back(), Direction::straight);
  std::array<cv::Vec2f, 4> reach;
  for (std::size_t index = 0; index < reach.size(); ++index) {
    const Angles turn =
        to_angles(centre.t() * typical_pose(held.at(index), static_cast<Direction>(index)));
    reach.at(index) = {turn.yaw, turn.pitch};
  }
  require_distinct(reach, "calibration failed");
  return {to_angles(centre), reach};
}

Calibration load_calibration(const Path& path) {
  Angles centre;
  std::array<cv::Vec2f, 4> reach;
  try {
    const nlohmann::json file = nlohmann::json::parse(read_file(path, 1));
    const auto angle = [&](const char* pose, const char* name) {
      return static_cast<float>(std::remainder(file.at(pose).at(name).get<double>(), 360));
    };
    centre = {angle("centre", "yaw"), angle("centre", "pitch"), angle("centre", "roll")};
    for (std::size_t index = 0; index < reach.size(); ++index) {
      const char* direction = names_of(Direction{}).at(index);
      reach.at(index) = {angle(direction, "yaw"), angle(direction, "pitch")};
    }
  } catch (const nlohmann::json::exception& failure) {
    throw Error("{} is not a calibration file: {}", path.string(), failure.what());
  }
  require_distinct(reach, path.string());
  return {centre, reach};
}

void save_calibration(const Calibration& calibration, const Path& path) {
  const auto [yaw, pitch, roll] = calibration.centre;
  nlohmann::ordered_json file;
  file["centre"] = {{"yaw", tidy(yaw)}, {"pitch", tidy(pitch)}, {"roll", tidy(roll)}};
  for (std::size_t index = 0; index < calibration.reach.value().size(); ++index) {
    const cv::Vec2f turn = calibration.reach->at(index);
    file[names_of(Direction{}).at(index)] = {{"yaw", tidy(turn[0])}, {"pitch", tidy(turn[1])}};
  }
  write_file(path, json_text(file, 2) + '\n');
}

}  // namespace facedir
