#include "live/bindings.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "live/events.hpp"

namespace facedir {

void add_binding(Bindings& bindings, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw Error("'{}' is not TRIGGER=ACTION", text);
  }
  const std::string trigger = text.substr(0, equals);
  std::string name = text.substr(equals + 1);
  if (name == "recenter") name = "recentre";
  if (name == "scroll") {  // the way that the head goes
    name += '-' + trigger.substr(trigger.find('-') + 1);
    if (!from_name<Action::Kind>(name)) {
      throw Error("'{}' has no way of its own to scroll; say scroll-up or scroll-down", trigger);
    }
  }
  bindings[trigger] = {from_name<Action::Kind>(name).value_or(Action::Kind::keys), name};
  if (name == "none") bindings.erase(trigger);
}

EventOptions events_for(const Bindings& bindings, const Model& model, EventOptions events) {
  constexpr double kUsualHold = 1.5;  // seconds
  const std::string rest = rest_class(model, events);
  for (const auto& [trigger, action] : bindings) {
    if (model.kind != ModelKind::pose &&
        (action.kind == Action::Kind::recentre || action.kind == Action::Kind::calibrate)) {
      throw UsageError("{} needs angles, as general gives", action.name);
    }
    if (trigger == rest || trigger == hold_name(rest)) {
      throw UsageError("'{}' is the rest class, which fires nothing", rest);
    }
    if (std::ranges::count(model.classes, trigger) > 0 || trigger == kDwellTrigger) continue;
    if (const auto gesture = from_name<Gesture>(trigger)) {
      events.gestures.insert(*gesture);
    } else if (std::ranges::count(model.classes, trigger, hold_name) > 0) {
      if (events.hold == 0) events.hold = kUsualHold;
    } else {
      throw UsageError(
          "the model has no class '{}'; it has {}, and the other triggers are hold-CLASS, {} and "
          "{}",
          trigger, fmt::join(model.classes, ", "), fmt::join(names_of(Gesture{}), ", "),
          kDwellTrigger);
    }
  }
  return events;
}

}  // namespace facedir
