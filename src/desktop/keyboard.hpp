#pragma once

#include <memory>
#include <set>
#include <string>

namespace facedir {

// Whether there is an X display. Without one, OpenCV's window aborts the process.
bool has_display();

// Presses keys on the X display. Any that are still down come up when it is destroyed.
class Keyboard {
 public:
  using Key = unsigned;

  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // By its X name: "Left", "space", "a". Throws UsageError if this keyboard has no such key.
  Key key_named(const std::string& name) const;

  void press(Key key);
  void release(Key key);

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
  std::set<Key> down_;
};

}  // namespace facedir
