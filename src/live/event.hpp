#pragma once

#include <string>

namespace facedir {

// A face has entered a direction, or left it. For one face the two always alternate.
struct Event {
  enum class Kind { enter, leave };

  double time = 0;  // of the frame, in seconds
  int face = 0;     // its id
  Kind kind = Kind::enter;
  std::string direction;
};

struct EventOptions {
  double dwell = 0.15;       // seconds for which a direction must hold before it is entered
  float hysteresis = 0.35F;  // the lead in score that it takes to enter, or to be displaced
  std::string rest;          // the class that fires nothing; by default "rest" or "straight"
};

}  // namespace facedir
