#include "live/head_motion.hpp"

#include <cmath>
#include <utility>

namespace facedir {

void HeadMotion::start_at(Point aim) {
  aim_ = aim;
  stroke_ = slack_ = error_ = turn_flow_ = turn_pose_ = {};
  last_time_.reset();
  rested_ = kLongRest;
  is_catching_up_ = false;
}

Point HeadMotion::update(const Head& head, double time) {
  constexpr float kCorrectingTurn = 5;  // degrees of movement that remove 63% of an error
  constexpr float kLeastSpeed = 0.5F;   // degrees a second that keep a stroke going
  constexpr float kSpeech = 2;          // degrees of error that a mouth explains
  constexpr float kAstray = 8;          // and that nothing does
  const Point pose = aim_of(head.pose);
  const Point pose_step = pose - std::exchange(last_pose_, pose);
  const std::optional<double> before = std::exchange(last_time_, time);
  if (!before || time <= *before) return aim_;
  const auto interval = static_cast<float>(time - *before);

  rested_ = std::min(rested_ + interval, kLongRest);
  const Point step = step_of(head, pose_step);
  aim_ += step;
  if (head.is_obscure) return aim_;
  const float travel = step.length();
  error_ += (pose - aim_ - error_) * (1 - std::exp(-interval / 0.1F - travel));
  const float size = error_.length();
  is_catching_up_ = size > (is_catching_up_ ? 1 : kAstray);
  stroke_ = stroke_ * (travel / interval < kLeastSpeed || step.dot(stroke_) < 0
                           ? std::exp(-interval / 0.05F)
                           : 1) +
            step;
  // A short stroke is for fine aim, which a correction would spoil.
  const auto past = [&](float degrees) {
    return std::clamp(stroke_.length() - degrees, 0.0F, 1.0F);
  };
  float rate = travel * (past(3) / kCorrectingTurn + past(1) * std::max(size / kSpeech - 1, 0.0F));
  if (is_catching_up_) rate += interval / 0.15F;
  const Point correction = error_ * (1 - std::exp(-rate));
  error_ = error_ - correction;
  return aim_ += correction;
}

Point HeadMotion::step_of(const Head& head, Point pose_step) {
  constexpr float kLeap = 6;  // degrees in a frame, which the flow may have missed
  const Point flow = head.flow.value_or(Point{});
  const Point step{flow.x * scale_.x, flow.y * scale_.y};
  if (!head.flow || (pose_step - step).length() > kLeap) {
    turn_flow_ = turn_pose_ = {};
    return !head.is_obscure && pose_step.length() > 1.5F ? pose_step : Point{};
  }
  learn_scale(flow, pose_step);
  return past_backlash(step);
}

// A little backlash takes up the flow's noise. After a rest there is more, for the jolts of speech.
Point HeadMotion::past_backlash(Point step) {
  const float backlash = std::lerp(0.05F, 0.55F, std::clamp(2 * rested_ - 0.8F, 0.0F, 1.0F));
  slack_ += step;
  const Point passed = slack_ * (1 - backlash / std::max(slack_.length(), backlash));
  slack_ = slack_ - passed;
  rested_ *= std::exp(-passed.length() / 0.2F);
  return passed;
}

void HeadMotion::learn_scale(Point flow, Point pose_step) {
  constexpr float kLargeTurn = 7;  // degrees
  if (*last_time_ - turn_start_ > 1) {
    turn_start_ = *last_time_;
    turn_flow_ = turn_pose_ = {};
  }
  turn_flow_ += flow;
  turn_pose_ += pose_step;
  for (float Point::*axis : {&Point::x, &Point::y}) {
    if (std::abs(turn_pose_.*axis) < kLargeTurn) continue;
    const float ratio = std::exchange(turn_flow_.*axis, 0) / std::exchange(turn_pose_.*axis, 0);
    // Outside these, the body has moved, or the mouth.
    if (ratio < 0.3F || ratio > 2.5F) continue;
    turns_.*axis = std::min(turns_.*axis + 1, 12.0F);
    scale_.*axis += (1 / ratio - scale_.*axis) / turns_.*axis;
  }
}

}  // namespace facedir
