#include "face/calibration.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names.hpp"
#include "face/verdict.hpp"
#include "model/tensor_file.hpp"

namespace facedir {
namespace {

constexpr float kMaxGain = 12;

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

}  // namespace

Rotation Calibration::apply(const Rotation& rotation) const {
  Angles angles = to_angles(to_rotation(centre).t() * rotation);
  const auto amplified = [](float angle, float gain) {
    const float limit = std::max(std::abs(angle), 75.0F);  // further would flip the pose over
    return std::clamp(angle * gain, -limit, limit);
  };
  angles.yaw = amplified(angles.yaw, angles.yaw < 0 ? gains[0] : gains[1]);
  angles.pitch = amplified(angles.pitch, angles.pitch > 0 ? gains[2] : gains[3]);
  return to_rotation(angles);
}

Calibration learn_calibration(const std::array<std::vector<Rotation>, 5>& held) {
  constexpr float kLeastReach = 4;  // degrees; less cannot be told from sitting still
  constexpr float kBoundaryShare = 0.55F;
  const Rotation centre = typical_pose(held.back(), Direction::straight);
  Calibration calibration{to_angles(centre)};
  for (std::size_t index = 0; index < calibration.gains.size(); ++index) {
    const auto direction = static_cast<Direction>(index);
    const Bearing bearing = bearing_of(centre.t() * typical_pose(held.at(index), direction));
    const float reach =
        std::array{-bearing.right, bearing.right, bearing.up, -bearing.up}.at(index);
    if (reach < kLeastReach) {
      throw Error("calibration failed: the head turned {:.0f}° {}, and at least {}° is needed",
                  std::max(reach, 0.0F), name_of(direction), kLeastReach);
    }
    const float boundary = index < 2 ? kSidewaysBoundary : kVerticalBoundary;
    calibration.gains.at(index) = boundary / (kBoundaryShare * reach);
  }
  return calibration;
}

Calibration load_calibration(const Path& path) {
  Calibration calibration;
  try {
    const nlohmann::json file = nlohmann::json::parse(read_file(path, 1));
    const nlohmann::json& centre = file.at("centre");
    calibration.centre = {centre.at("yaw"), centre.at("pitch"), centre.at("roll")};
    for (std::size_t index = 0; index < calibration.gains.size(); ++index) {
      calibration.gains.at(index) = file.at("gains").at(names_of(Direction{}).at(index));
    }
  } catch (const nlohmann::json::exception& failure) {
    throw Error("{} is not a calibration file: {}", path.string(), failure.what());
  }
  const auto [yaw, pitch, roll] = calibration.centre;
  if (!(std::abs(yaw) + std::abs(pitch) + std::abs(roll) < 540) ||
      std::ranges::any_of(calibration.gains,
                          [](float gain) { return gain <= 0 || gain > kMaxGain; })) {
    throw Error("{} has an impossible centre, or a gain outside 0 to {}", path.string(), kMaxGain);
  }
  return calibration;
}

void save_calibration(const Calibration& calibration, const Path& path) {
  const auto [yaw, pitch, roll] = calibration.centre;
  nlohmann::ordered_json file;
  file["centre"] = {{"yaw", tidy(yaw)}, {"pitch", tidy(pitch)}, {"roll", tidy(roll)}};
  for (std::size_t index = 0; index < calibration.gains.size(); ++index) {
    file["gains"][names_of(Direction{}).at(index)] = tidy(calibration.gains.at(index));
  }
  write_file(path, json_text(file, 2) + '\n');
}

}  // namespace facedir
