#pragma once

#include <array>
#include <optional>
#include <set>

#include "live/event.hpp"
#include "live/head.hpp"
#include "live/swings.hpp"

namespace facedir {

constexpr auto names_of(Gesture /*tag*/) {
  return std::array{"nod", "shake", "tilt-left", "tilt-right"};
}

// A gesture that has been recognised and is not yet over.
struct GestureSpan {
  int face = 0;
  Gesture gesture = Gesture::nod;
  double start = 0;  // seconds
  double end = 0;    // so far
};

// Finds one head's gestures. A nod or shake is three swings or more on one axis, and is recognised
// during the third. A tilt is a lean of 15° from the head's usual roll, held for a moment.
class GestureDetector {
 public:
  explicit GestureDetector(std::set<Gesture> wanted) : wanted_(std::move(wanted)) {}

  // Returns whether a gesture has just been recognised.
  bool update(const Head& head, double time);

  const std::optional<GestureSpan>& current() const { return current_; }
  bool is_swinging() const { return current_ && current_->gesture <= Gesture::shake; }

  // Whether the head's movement is a nod or shake, or may turn out to be the start of one.
  bool may_be_swinging() const { return runs_[0] || runs_[1]; }

 private:
  void count_swings(const Head& head, double time);
  std::optional<GestureSpan> swinging(int face) const;
  std::optional<GestureSpan> tilting(const Head& head, double time);

  std::set<Gesture> wanted_;
  std::optional<GestureSpan> current_;

  std::optional<Point> last_aim_;
  Point flow_;                            // summed
  std::array<SwingCounter, 2> counters_;  // for a nod and a shake
  std::array<std::optional<SwingCounter::Run>, 2> runs_;

  int turns_ =
      0;  // quarters, as first seen, so that a deep tilt is not taken for a camera on its side
  std::optional<float> usual_roll_;
  double last_time_ = 0;
  double last_upright_ = 0;
  double last_untilted_ = 0;
};

}  // namespace facedir
