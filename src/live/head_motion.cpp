#include "live/head_motion.hpp"

#include <cmath>
#include <utility>

namespace facedir {

void HeadMotion::start_at(Point turn, Point centre) {
  turn_ = turn;
  centre_ = centre;
  stroke_ = slack_ = error_ = sweep_flow_ = sweep_pose_ = {};
  last_time_.reset();
  rested_ = kLongRest;
  is_catching_up_ = false;
}

Point HeadMotion::update(const Head& head, double time) {
  constexpr float kAstray = 8;  // degrees of error that are put right even in a still head
  const Point pose = aim_of(head.pose) - centre_;
  const Point pose_step = pose - std::exchange(last_pose_, pose);
  const std::optional<double> before = std::exchange(last_time_, time);
  if (!before || time <= *before) return turn_;
  const auto interval = static_cast<float>(time - *before);

  rested_ = std::min(rested_ + interval, kLongRest);
  const Point step = step_of(head, pose_step);
  turn_ += step;
  if (head.is_obscure) return turn_;
  const float travel = step.length();
  const bool has_paused = travel / interval < 0.5F || step.dot(stroke_) < 0;
  stroke_ = stroke_ * (has_paused ? std::exp(-interval / 0.05F) : 1) + step;
  error_ += (pose - turn_ - error_) * (1 - std::exp(-interval / 0.1F - travel));
  is_catching_up_ = error_.length() > (is_catching_up_ ? 1 : kAstray);
  const float rate = travel * correction_rate(pose) + (is_catching_up_ ? interval / 0.15F : 0);
  const Point correction = error_ * (1 - std::exp(-rate));
  error_ = error_ - correction;
  return turn_ += correction;
}

// For each degree of movement. A correction bends the pointer's path, so short strokes, which are
// for fine aim, get none. On the way in it is spread so as to be complete at the centre.
float HeadMotion::correction_rate(Point pose) const {
  constexpr float kCorrectingTurn = 25;  // degrees, on the way out
  constexpr float kSpeech = 4;           // degrees of error that a mouth explains
  const auto past = [&](float degrees) {
    return std::clamp(stroke_.length() - degrees, 0.0F, 1.0F);
  };
  const float inward =
      stroke_.dot(pose) < 0 || pose.length() < 2 ? 1 / std::max(pose.length(), 2.0F) : 0;
  return past(3) * (1 / kCorrectingTurn + inward) +
         past(1) * std::max(error_.length() / kSpeech - 1, 0.0F);
}

Point HeadMotion::step_of(const Head& head, Point pose_step) {
  constexpr float kLeap = 6;  // degrees in a frame, which the flow may have missed
  const Point flow = head.flow.value_or(Point{});
  const Point step{flow.x * scale_.x, flow.y * scale_.y};
  if (!head.flow || (pose_step - step).length() > kLeap) {
    sweep_flow_ = sweep_pose_ = {};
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
  if (*last_time_ - sweep_start_ > 1) {
    sweep_start_ = *last_time_;
    sweep_flow_ = sweep_pose_ = {};
  }
  sweep_flow_ += flow;
  sweep_pose_ += pose_step;
  for (float Point::*axis : {&Point::x, &Point::y}) {
    if (std::abs(sweep_pose_.*axis) < kLargeTurn) continue;
    const float ratio = std::exchange(sweep_flow_.*axis, 0) / std::exchange(sweep_pose_.*axis, 0);
    // Outside these, the body has moved, or the mouth.
    if (ratio < 0.3F || ratio > 2.5F) continue;
    sweeps_.*axis = std::min(sweeps_.*axis + 1, 12.0F);
    scale_.*axis += (std::max(1 / ratio, 0.65F) - scale_.*axis) / sweeps_.*axis;
  }
}

}  // namespace facedir
