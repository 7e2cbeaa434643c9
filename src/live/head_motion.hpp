#pragma once

#include <optional>

#include "live/head.hpp"

namespace facedir {

// Where a head points, as finely as its pixels' flow and as truly as its pose: a complementary
// filter. The pose corrects the flow only as the head moves, so neither its noise nor an opening
// mouth moves a head that is still.
class HeadMotion {
 public:
  // Degrees to the right and up, like `aim_of`.
  Point update(const Head& head, double time);

  // Starts afresh from this aim.
  void start_at(Point aim);

 private:
  static constexpr float kLongRest = 2;  // seconds

  Point step_of(const Head& head, Point pose_step);
  Point past_backlash(Point step);
  void learn_scale(Point flow, Point pose_step);

  Point aim_;
  std::optional<double> last_time_;
  Point last_pose_;
  Point slack_;       // flow that has not been passed on
  float rested_ = 0;  // seconds, more or less, since it last was
  Point stroke_;      // the movement since the head last stopped or turned back
  Point error_;       // the pose less `aim_`, smoothed
  bool is_catching_up_ = false;

  // Necks differ, so the flow is scaled to the pose, by what both made of the last large turns.
  Point scale_{1, 1};
  Point turns_{1, 1};  // that it is the mean of
  Point turn_flow_;
  Point turn_pose_;
  double turn_start_ = 0;
};

}  // namespace facedir
