#include "live/head.hpp"

#include "face/verdict.hpp"

namespace facedir {

Point aim_of(const Rotation& pose) {
  const Bearing bearing = bearing_of(pose);
  return {bearing.right, bearing.up};
}

Point turn_for(Point shift, const Rotation& pose) {
  constexpr float kNeckRadius = 0.6F;  // face sizes from the pivot to the eyes
  for (int turn = quarter_turns(pose); turn > 0; --turn) shift = {shift.y, -shift.x};
  return shift / (-kNeckRadius * kDegree);
}

}  // namespace facedir
