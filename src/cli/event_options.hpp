#pragma once

#include "cli/options.hpp"
#include "face/face.hpp"
#include "live/event.hpp"

namespace facedir {

// The options of `classify` and `webcam` that are about events.
struct EventChoices {
  bool prints_events = false;
  bool prints_gestures = false;
  bool is_unsmoothed = false;
  EventOptions events;

  void declare(Options& options);
  bool is_printed(const Event& event) const {
    return prints_events && (event.kind != Event::Kind::gesture || prints_gestures);
  }
};

// "YAW,PITCH" or "YAW,PITCH,ROLL".
Angles parse_centre(const std::string& text);

}  // namespace facedir
