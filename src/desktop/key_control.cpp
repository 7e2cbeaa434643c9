#include "desktop/key_control.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace facedir {

KeyControl::KeyControl(const Model& model, const EventOptions& options, const KeyBindings& bindings,
                       KeyMode mode)
    : switch_(model, options, false), mode_(mode) {
  for (const auto& [direction, names] : bindings) {
    Chord& chord = chords_[direction];
    chord.name = fmt::format("{}", fmt::join(names, "+"));
    for (const std::string& name : names) chord.keys.push_back(keyboard_.key_named(name));
  }
}

void KeyControl::update(const Detection* driver, double time) {
  std::vector<Event> events;
  if (driver != nullptr && std::exchange(driver_id_, driver->id) != driver->id) {
    switch_.update(nullptr, time, events);
  }
  switch_.update(driver, time, events);
  for (const Event& event : events) {
    const auto found = chords_.find(event.direction);
    if (found == chords_.end()) continue;
    const auto& [name, keys] = found->second;
    const bool enters = event.kind == Event::Kind::enter;
    active_ = enters ? name : "";
    for (const Keyboard::Key key : keys) {
      if (enters) keyboard_.press(key);
    }
    if (enters && mode_ == KeyMode::hold) continue;
    std::for_each(keys.rbegin(), keys.rend(),
                  [this](Keyboard::Key key) { keyboard_.release(key); });
  }
}

}  // namespace facedir
