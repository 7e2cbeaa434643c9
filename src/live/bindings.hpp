#pragma once

#include <array>
#include <map>
#include <string>

#include "live/event.hpp"
#include "model/model.hpp"

namespace facedir {

// The trigger of a pointer that has come to rest.
constexpr const char* kDwellTrigger = "dwell";

struct Action {
  enum class Kind {
    click,
    middle_click,
    right_click,
    double_click,
    drag,
    scroll_left,
    scroll_right,
    scroll_up,
    scroll_down,
    pause,
    recentre,
    calibrate,
    quit,
    keys
  };

  Kind kind = Kind::keys;
  std::string name;  // for keys, the chord

  bool uses_button() const { return kind <= Kind::drag; }
  bool scrolls() const { return kind >= Kind::scroll_left && kind <= Kind::scroll_down; }
};

constexpr auto names_of(Action::Kind /*tag*/) {
  return std::array{"click",       "middle-click", "right-click", "double-click", "drag",
                    "scroll-left", "scroll-right", "scroll-up",   "scroll-down",  "pause",
                    "recentre",    "calibrate",    "quit"};
}

// By trigger: a class, a gesture, "hold-" and a class, or "dwell".
using Bindings = std::map<std::string, Action>;

// Adds TRIGGER=ACTION, or with the action "none" removes the trigger. Any name that is no action is
// taken for keys. Throws if the text has another form.
void add_binding(Bindings& bindings, const std::string& text);

// `events`, with the gestures and holds that the bindings need. Throws UsageError for a trigger or
// action that this model cannot serve.
EventOptions events_for(const Bindings& bindings, const Model& model, EventOptions events);

}  // namespace facedir
