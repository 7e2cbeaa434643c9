#include "live/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/names.hpp"
#include "face/verdict.hpp"
#include "model/tensor_file.hpp"

namespace facedir {
namespace {

constexpr float kBoundaryShare = 0.55F;  // of the way to an extreme

// The pose nearest to all the others, which a glance away does not move.
std::optional<Rotation> typical_pose(const std::vector<Rotation>& poses) {
  if (poses.size() < 3) return std::nullopt;
  return std::ranges::min(poses, {}, [&](const Rotation& pose) {
    float total = 0;
    for (const Rotation& other : poses) total += degrees_between(pose, other);
    return total;
  });
}

float cross(Point first, Point second) { return first.x * second.y - first.y * second.x; }

Point boundary_of(int direction) {
  constexpr std::array<Point, 4> kBoundaries{{{-kSidewaysBoundary, 0},
                                              {kSidewaysBoundary, 0},
                                              {0, kVerticalBoundary},
                                              {0, -kVerticalBoundary}}};
  return kBoundaries.at(direction);
}

Point extreme_of(const Calibration& calibration, int direction) {
  return calibration.range.at(direction).value_or(boundary_of(direction) / kBoundaryShare);
}

// Each direction must lead its own way, and well apart from its two neighbours.
std::optional<int> faulty_direction(const Calibration& calibration) {
  constexpr float kLeastTurn = 4;  // degrees; less cannot be told from sitting still
  const auto along = [&](int direction) {
    const Point axis = boundary_of(direction);
    return extreme_of(calibration, direction).dot(axis) / axis.length();
  };
  const auto length = [&](int direction) { return extreme_of(calibration, direction).length(); };
  for (const int direction : {0, 1, 2, 3}) {
    if (!(along(direction) >= kLeastTurn && length(direction) < 360)) return direction;
  }
  for (const int side : {0, 1}) {
    for (const int tilt : {2, 3}) {
      const float sine = cross(extreme_of(calibration, side), extreme_of(calibration, tilt)) /
                         (length(side) * length(tilt));
      if ((side + tilt == 3 ? sine : -sine) > 0.35F) continue;
      return along(side) / length(side) < along(tilt) / length(tilt) ? side : tilt;
    }
  }
  return std::nullopt;
}

}  // namespace

Rotation Calibration::apply(const Rotation& rotation) const {
  const Angles seen = to_angles(to_rotation(centre).transpose() * rotation);
  if (!has_range()) return to_rotation(seen);
  // The pose is a mixture of one sideways extreme and one vertical one: the pair that it lies
  // between.
  const Point pose{seen.yaw, seen.pitch};
  float best_fit = -INFINITY;
  Point stretched;
  for (const int side : {0, 1}) {
    for (const int tilt : {2, 3}) {
      const float area = cross(extreme_of(*this, side), extreme_of(*this, tilt));
      const float sideways = cross(pose, extreme_of(*this, tilt)) / area;
      const float vertical = cross(extreme_of(*this, side), pose) / area;
      if (std::min(sideways, vertical) <= best_fit) continue;
      best_fit = std::min(sideways, vertical);
      stretched = boundary_of(side) * sideways + boundary_of(tilt) * vertical;
    }
  }
  // Further would flip the pose over.
  const auto limited = [](float angle) {
    return std::clamp(angle / kBoundaryShare, -75.0F, 75.0F);
  };
  return to_rotation({limited(stretched.x), limited(stretched.y), seen.roll});
}

std::optional<Calibration> learn_calibration(const std::array<std::vector<Rotation>, 5>& held) {
  const std::optional<Rotation> centre = typical_pose(held.back());
  if (!centre) return std::nullopt;
  Calibration calibration{to_angles(*centre)};
  for (std::size_t index = 0; index < calibration.range.size(); ++index) {
    if (const std::optional<Rotation> pose = typical_pose(held.at(index))) {
      const Angles turn = to_angles(centre->transpose() * *pose);
      calibration.range.at(index) = {turn.yaw, turn.pitch};
    }
  }
  while (const auto faulty = faulty_direction(calibration)) calibration.range.at(*faulty).reset();
  return calibration;
}

Calibration parse_calibration(std::string_view text, const std::string& name) {
  Calibration calibration;
  try {
    const nlohmann::json file = nlohmann::json::parse(text);
    const auto angle = [&](const char* pose, const char* axis) {
      return static_cast<float>(std::remainder(file.at(pose).at(axis).get<double>(), 360));
    };
    calibration.centre = {angle("centre", "yaw"), angle("centre", "pitch"),
                          angle("centre", "roll")};
    for (std::size_t index = 0; index < calibration.range.size(); ++index) {
      const char* direction = names_of(Direction{}).at(index);
      if (!file.contains(direction)) continue;
      calibration.range.at(index) = {angle(direction, "yaw"), angle(direction, "pitch")};
    }
  } catch (const nlohmann::json::exception& failure) {
    throw Error("{} is not a calibration file: {}", name, failure.what());
  }
  if (const auto faulty = faulty_direction(calibration)) {
    throw Error("{}: '{}' is a turn of under 4°, or too like its neighbour", name,
                names_of(Direction{}).at(*faulty));
  }
  return calibration;
}

std::string serialise(const Calibration& calibration) {
  const auto [yaw, pitch, roll] = calibration.centre;
  nlohmann::ordered_json file;
  file["centre"] = {{"yaw", tidy(yaw)}, {"pitch", tidy(pitch)}, {"roll", tidy(roll)}};
  for (std::size_t index = 0; index < calibration.range.size(); ++index) {
    if (const std::optional<Point>& turn = calibration.range.at(index)) {
      file[names_of(Direction{}).at(index)] = {{"yaw", tidy(turn->x)}, {"pitch", tidy(turn->y)}};
    }
  }
  return json_text(file, 2) + '\n';
}

}  // namespace facedir
