#include "desktop/keyboard.hpp"

#include "base/error.hpp"

// Last, and never in a unity build: Xlib defines macros such as None, Status and Success.
#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>

namespace facedir {

struct Keyboard::Connection {
  std::unique_ptr<Display, decltype(&XCloseDisplay)> display{XOpenDisplay(nullptr), XCloseDisplay};

  void send(Key key, bool is_down) const {
    XTestFakeKeyEvent(display.get(), key, static_cast<int>(is_down), CurrentTime);
    XSync(display.get(), 0);
  }
};

bool has_display() {
  Display* display = XOpenDisplay(nullptr);
  if (display != nullptr) XCloseDisplay(display);
  return display != nullptr;
}

Keyboard::Keyboard() : connection_(std::make_unique<Connection>()) {
  int unused = 0;
  Display* display = connection_->display.get();
  if (display == nullptr || XTestQueryExtension(display, &unused, &unused, &unused, &unused) == 0) {
    throw Error("pressing keys needs an X11 display; on Wayland, feed --events to ydotool");
  }
}

Keyboard::~Keyboard() {
  for (const Key key : down_) connection_->send(key, false);
}

Keyboard::Key Keyboard::key_named(const std::string& name) const {
  const KeySym symbol = XStringToKeysym(name.c_str());
  const Key key = symbol == NoSymbol ? 0 : XKeysymToKeycode(connection_->display.get(), symbol);
  if (key == 0) {
    throw UsageError("there is no key '{}'; names are X11's, such as Left, space, Return or a",
                     name);
  }
  return key;
}

void Keyboard::press(Key key) {
  if (down_.insert(key).second) connection_->send(key, true);
}

void Keyboard::release(Key key) {
  if (down_.erase(key) > 0) connection_->send(key, false);
}

}  // namespace facedir
