#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "face/angles.hpp"
#include "image/geometry.hpp"

namespace facedir {

// What is measured of a tracked head in one frame, before any calibration.
struct Head {
  int id = 0;
  Box box;
  Rotation pose = Rotation::Identity();
  bool is_obscure = false;
  // The turn since the last frame, by the face's own pixels: degrees to its right (x) and up (y),
  // for a typical neck. It is fine but drifts, and takes leaning for turning.
  std::optional<Point> flow;
};

// Null if there is none.
inline const Head* with_id(const std::vector<Head>& heads, int id) {
  const auto found = std::ranges::find(heads, id, &Head::id);
  return found != heads.end() ? &*found : nullptr;
}

// Where the face points, in degrees to its right (x) and up (y).
Point aim_of(const Rotation& pose);

// A face's movement in the picture, in face sizes, as the turn that would cause it.
Point turn_for(Point shift, const Rotation& pose);

}  // namespace facedir
