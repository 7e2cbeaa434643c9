#include "face/group.hpp"

#include <cmath>

#include "face/verdict.hpp"

namespace facedir {

std::vector<const Detection*> turned_away(const std::vector<Detection>& faces, Limits limits) {
  constexpr float kLeastShare = 0.45F;  // of the largest face's size
  constexpr float kLoweredChin = 10;    // degrees past the limit
  std::vector<const Detection*> away;
  for (const Detection& face : faces) {
    if (face.box && face.box->size() < kLeastShare * faces.front().box->size()) continue;
    bool is_posing = face.direction == "straight";
    if (face.direction == "down" && face.angles) {
      const Bearing bearing = bearing_of(to_rotation(*face.angles));
      is_posing =
          -bearing.up < limits.vertical + kLoweredChin && std::abs(bearing.right) < limits.sideways;
    }
    if (!is_posing || face.is_obscure) away.push_back(&face);
  }
  return away;
}

}  // namespace facedir
