#include "live/pointer.hpp"

#include <cmath>

namespace facedir {
namespace {

// `speed` is the head's, in degrees a second.
float gain_at(float speed) {
  constexpr float kFineGain = 0.2F;
  constexpr float kHalfWay = 3;
  return std::lerp(kFineGain, 1.0F, speed / (speed + kHalfWay));
}

}  // namespace

void Pointer::start_at(Point turn, Point reach, double time) {
  *this = {};
  reach_ = reach;
  dwell_start_ = last_ = {time, turn, turn};
  spend_dwell();
}

void Pointer::update(Point turn, double time, bool is_held) {
  constexpr double kHistory = 8;  // seconds
  if (time <= last_.time) return;
  const auto interval = static_cast<float>(time - last_.time);
  const Point step = turn - last_.turn;
  velocity_ += (step / interval - velocity_) * (1 - std::exp(-interval / 0.05F));
  const float speed = velocity_.length();

  const Point last_lag = last_.turn - last_.at;
  Point lag = last_lag + step * (1 - gain_at(speed));
  const float usual_limit = reach_.x / 12;
  const float limit = std::max(usual_limit, last_lag.length());
  lag *= limit / std::max(lag.length(), limit);
  // Movement makes up for the lag, and hides that it does.
  const float haste = std::clamp(speed / 12 - 1, 0.0F, 1.0F);
  const float recovery = lag.length() > 1.01F * usual_limit ? std::max(haste, 0.3F) : haste;
  lag *= std::exp(-recovery * step.length() / (2 * limit));

  // An edge takes up a little overshoot, so that the way back starts at once.
  const auto stopped = [](float at, float head, float edge) {
    return std::clamp(at, std::min(-edge, head + edge / 4), std::max(edge, head - edge / 4));
  };
  const Point at{stopped(turn.x - lag.x, turn.x, reach_.x),
                 stopped(turn.y - lag.y, turn.y, reach_.y)};
  last_ = {time, turn, is_held ? last_.at : at};
  history_.push_back(last_);
  while (history_.front().time < time - kHistory) history_.pop_front();
  if (is_held) spend_dwell();
  // Creeping is no moving on.
  if (spent_at_) *spent_at_ += (last_.at - *spent_at_) * (1 - std::exp(-interval / 2));
  time_dwell();
}

void Pointer::time_dwell() {
  constexpr float kRadius = 0.007F;    // of the screen's width
  constexpr float kMovedOn = 0.01F;    // likewise
  constexpr float kHeadRadius = 0.6F;  // degrees; a slow turn hardly moves the pointer
  constexpr float kAiming = 2;         // degrees a second
  if (spent_at_ && screens(last_.at - *spent_at_) > kMovedOn) spent_at_.reset();
  // Past the edge, the user is looking at something else.
  if (spent_at_ || !is_on_screen(last_.at) || screens(last_.at - dwell_start_.at) > kRadius ||
      (last_.turn - dwell_start_.turn).length() > kHeadRadius || velocity_.length() > kAiming) {
    dwell_start_ = last_;
  }
}

void Pointer::rewind(double time, double lookback) {
  constexpr double kRest = 0.15;     // seconds
  constexpr float kRadius = 0.002F;  // of the screen's width
  const auto then = std::ranges::find_if(history_.rbegin(), history_.rend(),
                                         [&](const Sample& sample) { return sample.time <= time; });
  if (then == history_.rend()) return;
  last_.at = then->at;
  for (auto end = then; end != history_.rend() && end->time > time - lookback; ++end) {
    const auto arrival = std::find_if(end, history_.rend(), [&](const Sample& sample) {
      return screens(sample.at - end->at) > kRadius || sample.time <= end->time - kRest;
    });
    if (arrival == history_.rend() || screens(arrival->at - end->at) > kRadius) continue;
    if (!is_on_screen(end->at)) continue;
    last_.at = arrival->at;
    return;
  }
}

Point Pointer::place() const {
  return {std::clamp(0.5F + last_.at.x / (2 * reach_.x), 0.0F, 1.0F),
          std::clamp(0.5F - last_.at.y / (2 * reach_.y), 0.0F, 1.0F)};
}

// A distance as a share of the width of a 16:9 screen.
float Pointer::screens(Point turn) const {
  return Point{turn.x / reach_.x, turn.y / reach_.y * 9 / 16}.length() / 2;
}

bool Pointer::is_on_screen(Point at) const {
  return std::abs(at.x) <= reach_.x && std::abs(at.y) <= reach_.y;
}

}  // namespace facedir
