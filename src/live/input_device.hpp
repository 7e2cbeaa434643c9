#pragma once

#include <string>

#include "image/geometry.hpp"

namespace facedir {

// A keyboard and a mouse. Whatever is still down comes up when it is destroyed.
class InputDevice {
 public:
  enum class Button { left, middle, right };

  virtual ~InputDevice() = default;

  // `chord` names keys that go down together: "ctrl+l".
  virtual void set_keys(const std::string& chord, bool is_down) = 0;
  virtual void set_button(Button button, bool is_down) = 0;

  // From 0 to 1, right and down.
  virtual void move_to(Point place) = 0;

  // In notches of a wheel.
  virtual void scroll(int right, int down) = 0;
};

}  // namespace facedir
