#pragma once

#include <set>
#include <string>

namespace facedir {

// A face has entered a direction, left it, or made a gesture. For one face, entering and leaving
// always alternate.
struct Event {
  enum class Kind { enter, leave, gesture };

  double time = 0;  // of the frame, in seconds
  int face = 0;     // its id
  Kind kind = Kind::enter;
  // For a gesture: "nod", "shake", "tilt-left", "tilt-right", or "hold-" and a direction.
  std::string direction;
};

// A tilt is toward the person's own shoulder.
enum class Gesture { nod, shake, tilt_left, tilt_right };

inline std::set<Gesture> all_gestures() {
  return {Gesture::nod, Gesture::shake, Gesture::tilt_left, Gesture::tilt_right};
}

struct EventOptions {
  double dwell = 0.15;       // seconds for which a direction must hold before it is entered
  float hysteresis = 0.35F;  // the lead in score that it takes to enter, or to be displaced
  std::string rest;          // the class that fires nothing; by default "rest" or "straight"
  // Those to look for. A quick turn that may yet become a nod or shake is reported once it has not.
  std::set<Gesture> gestures;
  double hold = 0;  // seconds in a direction that make a long hold; 0 for none
};

}  // namespace facedir
