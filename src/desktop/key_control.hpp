#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "desktop/keyboard.hpp"
#include "live/event.hpp"

namespace facedir {

enum class KeyMode { tap, hold };
constexpr auto names_of(KeyMode /*tag*/) { return std::array{"tap", "hold"}; }

// From a class to the names of the keys that it presses together: {"Control_L", "Tab"}.
using KeyBindings = std::map<std::string, std::vector<std::string>>;

// Presses keys as one person's head enters and leaves directions.
class KeyControl {
 public:
  KeyControl(const KeyBindings& bindings, KeyMode mode);

  void update(const std::vector<Event>& events);

  // The keys of the direction that the head is in, for showing; or nothing.
  const std::string& active() const { return active_; }

 private:
  struct Chord {
    std::string name;
    std::vector<Keyboard::Key> keys;
  };

  KeyMode mode_;
  Keyboard keyboard_;
  std::map<std::string, Chord> chords_;
  std::string active_;
};

}  // namespace facedir
