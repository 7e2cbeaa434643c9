#include "live/calibration.hpp"

#include <algorithm>
#include <cmath>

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

float cross(Point first, Point second) { return first.x * second.y - first.y * second.x; }

// Each must lead its own way, and well apart from its two neighbours.
void require_distinct(const std::array<Point, 4>& range, const std::string& what) {
  constexpr float kLeastTurn = 4;  // degrees; less cannot be told from sitting still
  const std::array along{-range[0].x, range[1].x, range[2].y, -range[3].y};
  const auto names = names_of(Direction{});
  for (std::size_t index = 0; index < range.size(); ++index) {
    if (along.at(index) >= kLeastTurn && range.at(index).length() < 360) continue;
    throw Error("{}: the head turned {:.0f}° {}, and at least {}° is needed", what,
                std::max(0.0F, along.at(index)), names.at(index), kLeastTurn);
  }
  for (const int side : {0, 1}) {
    for (const int tilt : {2, 3}) {
      const float sine = cross(range.at(side), range.at(tilt)) /
                         (range.at(side).length() * range.at(tilt).length());
      if ((side + tilt == 3 ? sine : -sine) > 0.35F) continue;
      throw Error("{}: {} and {} were too alike", what, names.at(side), names.at(tilt));
    }
  }
}

}  // namespace

Rotation Calibration::apply(const Rotation& rotation) const {
  constexpr float kBoundaryShare = 0.55F;
  const Angles seen = to_angles(to_rotation(centre).transpose() * rotation);
  if (!range) return to_rotation(seen);
  // The pose is a mixture of one sideways extreme and one vertical one: the pair that it lies
  // between.
  const Point pose{seen.yaw, seen.pitch};
  float best_fit = -INFINITY;
  Point stretched;
  for (const int side : {0, 1}) {
    for (const int tilt : {2, 3}) {
      const float area = cross(range->at(side), range->at(tilt));
      const float sideways = cross(pose, range->at(tilt)) / area;
      const float vertical = cross(range->at(side), pose) / area;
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
  return to_rotation({limited(stretched.x), limited(stretched.y), seen.roll});
}

Calibration learn_calibration(const std::array<std::vector<Rotation>, 5>& held) {
  const Rotation centre = typical_pose(held.back(), Direction::straight);
  std::array<Point, 4> range;
  for (std::size_t index = 0; index < range.size(); ++index) {
    const Angles turn =
        to_angles(centre.transpose() * typical_pose(held.at(index), static_cast<Direction>(index)));
    range.at(index) = {turn.yaw, turn.pitch};
  }
  require_distinct(range, "calibration failed");
  return {to_angles(centre), range};
}

Calibration parse_calibration(std::string_view text, const std::string& name) {
  Angles centre;
  std::array<Point, 4> range;
  try {
    const nlohmann::json file = nlohmann::json::parse(text);
    const auto angle = [&](const char* pose, const char* axis) {
      return static_cast<float>(std::remainder(file.at(pose).at(axis).get<double>(), 360));
    };
    centre = {angle("centre", "yaw"), angle("centre", "pitch"), angle("centre", "roll")};
    for (std::size_t index = 0; index < range.size(); ++index) {
      const char* direction = names_of(Direction{}).at(index);
      range.at(index) = {angle(direction, "yaw"), angle(direction, "pitch")};
    }
  } catch (const nlohmann::json::exception& failure) {
    throw Error("{} is not a calibration file: {}", name, failure.what());
  }
  require_distinct(range, name);
  return {centre, range};
}

std::string serialise(const Calibration& calibration) {
  const auto [yaw, pitch, roll] = calibration.centre;
  nlohmann::ordered_json file;
  file["centre"] = {{"yaw", tidy(yaw)}, {"pitch", tidy(pitch)}, {"roll", tidy(roll)}};
  for (std::size_t index = 0; index < calibration.range.value().size(); ++index) {
    const Point turn = calibration.range->at(index);
    file[names_of(Direction{}).at(index)] = {{"yaw", tidy(turn.x)}, {"pitch", tidy(turn.y)}};
  }
  return json_text(file, 2) + '\n';
}

}  // namespace facedir
