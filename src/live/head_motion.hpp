#pragma once

#include <optional>

#include "live/head.hpp"

namespace facedir {

// Where a head points, as finely as its pixels' flow and as truly as its pose: a complementary
// filter. The pose corrects the flow only as the head moves, so neither its noise nor an opening
// mouth moves a head that is still.
class HeadMotion {
 public:
  // Degrees from the centre, to the right and up.
  Point update(const Head& head, double time);

  // Starts afresh from this turn. `centre` is as `aim_of` gives it.
  void start_at(Point turn, Point centre);

 private:
  static constexpr float kLongRest = 2;  // seconds

  Point step_of(const Head& head, Point pose_step);
  float correction_rate(Point pose) const;
  Point past_backlash(Point step);
  void learn_scale(Point flow, Point pose_step);

  Point centre_;
  Point turn_;
  std::optional<double> last_time_;
  Point last_pose_;
  Point slack_;       // flow that has not been passed on
  float rested_ = 0;  // seconds, more or less, since it last was
  Point stroke_;      // the movement since the head last stopped or turned back
  Point error_;       // the pose less `turn_`, smoothed
  bool is_catching_up_ = false;

  // Necks differ, so the flow is scaled to the pose, by what both made of the last large turns.
  Point scale_{1, 1};
  Point sweeps_{1, 1};  // that it is the mean of
  Point sweep_flow_;
  Point sweep_pose_;
  double sweep_start_ = 0;
};

}  // namespace facedir
