#pragma once

#include <deque>
#include <optional>

#include "image/geometry.hpp"

namespace facedir {

// From a head's turn to a place on the screen. Turns are in degrees from the centre, to the right
// (x) and up (y). A brisk turn takes the pointer to the place that belongs to it; a slow one moves
// it by a fraction, and so leaves it a little behind, but never by more than a twentieth of the
// screen.
class Pointer {
 public:
  // The turn that reaches the screen's edges. The rest of 25° allows for every error.
  static constexpr Point kUsualReach{16, 11};

  // Puts the pointer where `turn` belongs.
  void start_at(Point turn, Point reach, double time);

  // A pointer that `is_held` stays, and carries on from there afterwards.
  void update(Point turn, double time, bool is_held);

  // Goes back to where it last rested within `lookback` seconds before `time`, or else was then.
  void rewind(double time, double lookback);

  // From 0 to 1, right and down.
  Point place() const;

  // For how long the head and the pointer have been still, on the screen. It is 0 from
  // `spend_dwell` until the pointer has moved on, and likewise at the start.
  double dwell() const { return spent_at_ ? 0 : last_.time - dwell_start_.time; }
  void spend_dwell() { spent_at_ = last_.at; }

 private:
  struct Sample {
    double time = 0;
    Point turn;
    Point at;  // the turn that the pointer's place belongs to; it may be off the screen
  };

  float screens(Point turn) const;
  bool is_on_screen(Point at) const;
  void time_dwell();

  Point reach_ = kUsualReach;
  Sample last_;
  Point velocity_;  // of the head, in degrees a second
  std::deque<Sample> history_;
  Sample dwell_start_;
  std::optional<Point> spent_at_;
};

}  // namespace facedir
