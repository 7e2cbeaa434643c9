#include "live/gestures.hpp"

#include <cmath>
#include <utility>

namespace facedir {
namespace {

// Clockwise. Turning before a raised camera slopes the line of the ears, and looking up while
// turned gives an Euler roll; only a real tilt does both.
float roll_of(const Rotation& upright) {
  const float euler = to_angles(upright).roll;
  const float ears = std::atan2(upright(1, 0), upright(1, 1)) / kDegree;
  return std::clamp(0.0F, std::min(euler, ears), std::max(euler, ears));
}

}  // namespace

bool GestureDetector::update(const Head& head, double time) {
  count_swings(head, time);
  const std::optional<GestureSpan> tilt = tilting(head, time);
  if (is_swinging()) {
    if (const auto& run = runs_.at(static_cast<std::size_t>(current_->gesture))) {
      current_->end = run->end;
    } else {
      current_.reset();
      counters_ = {};
      runs_ = {};
    }
    return false;
  }
  const std::optional<GestureSpan> before = std::exchange(current_, tilt);
  if (!current_) current_ = swinging(head.id);
  return current_ && (!before || before->gesture != current_->gesture);
}

void GestureDetector::count_swings(const Head& head, double time) {
  const Point aim = aim_of(head.pose);
  flow_ += head.flow.value_or(aim - last_aim_.value_or(aim));
  last_aim_ = aim;
  // The poses of a blurred or half hidden face count only while its pixels bear them out.
  if (head.is_obscure && !head.flow) counters_ = {};
  if (wanted_.contains(Gesture::nod)) runs_[0] = counters_[0].update({time, aim.y, flow_.y});
  if (wanted_.contains(Gesture::shake)) runs_[1] = counters_[1].update({time, aim.x, flow_.x});
}

std::optional<GestureSpan> GestureDetector::swinging(int face) const {
  for (const int axis : {0, 1}) {
    const auto& run = runs_.at(axis);
    const auto& other = runs_.at(1 - axis);
    if (!run || run->swings < 3 || !run->is_turning) continue;
    // A wide shake rocks the head up and down too.
    if (other && other->swings >= 2 && other->is_turning && other->size > run->size) continue;
    return GestureSpan{face, static_cast<Gesture>(axis), run->start, run->end};
  }
  return std::nullopt;
}

std::optional<GestureSpan> GestureDetector::tilting(const Head& head, double time) {
  constexpr float kTilt = 15;      // degrees
  constexpr float kUpright = 8;    // where a tilt ends
  constexpr float kFurthest = 50;  // of a turn, past which roll is too unsure to start one
  constexpr double kHeld = 0.2;    // seconds
  if (!usual_roll_) turns_ = quarter_turns(head.pose);
  const float roll = roll_of(turned(head.pose, -turns_));
  if (!usual_roll_) {
    usual_roll_ = roll;
    last_time_ = last_upright_ = last_untilted_ = time;
  }
  const float lean = roll - *usual_roll_;
  const Gesture side = lean > 0 ? Gesture::tilt_left : Gesture::tilt_right;
  const auto interval = static_cast<float>(time - std::exchange(last_time_, time));
  if (current_ && current_->gesture == side && std::abs(lean) > kUpright) {
    return GestureSpan{head.id, side, current_->start, time};
  }
  *usual_roll_ += lean * (1 - std::exp(-interval / 5));  // a slow slump is no gesture
  if (std::abs(lean) < kUpright / 2) last_upright_ = time;
  // Nor is sitting up from one.
  const bool is_tilted = std::abs(lean) > kTilt && roll * std::copysign(1.0F, lean) > kUpright;
  if (!is_tilted || head.is_obscure || is_swinging() || aim_of(head.pose).length() > kFurthest) {
    last_untilted_ = time;
  }
  if (time - last_untilted_ < kHeld || !wanted_.contains(side)) return std::nullopt;
  return GestureSpan{head.id, side, last_upright_, time};
}

}  // namespace facedir
