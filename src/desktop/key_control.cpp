#include "desktop/key_control.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace facedir {

KeyControl::KeyControl(const KeyBindings& bindings, KeyMode mode) : mode_(mode) {
  for (const auto& [direction, names] : bindings) {
    Chord& chord = chords_[direction];
    chord.name = fmt::format("{}", fmt::join(names, "+"));
    for (const std::string& name : names) chord.keys.push_back(keyboard_.key_named(name));
  }
}

void KeyControl::update(const std::vector<Event>& events) {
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
