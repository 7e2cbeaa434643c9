#include "support/screen.hpp"

// Last, and never in a unity build: Xlib defines macros such as None, Status and Success.
#include <X11/Xlib.h>

namespace facedir::test {

struct VirtualScreen::Connection {
  Display* display;
};

VirtualScreen::VirtualScreen()
    : server_(
          {"Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-r"}) {
  wait_until([&] { return has(server_.out_so_far(), "\n"); });
  name_ = ":" + lines_of(server_.out_so_far()).front();
  Display* display = XOpenDisplay(name_.c_str());
  REQUIRE(display != nullptr);
  connection_ = std::make_unique<Connection>(Connection{display});
  XSelectInput(display, XDefaultRootWindow(display), KeyPressMask | KeyReleaseMask);
  XAutoRepeatOff(display);
  XSync(display, 0);
}

VirtualScreen::~VirtualScreen() { XCloseDisplay(connection_->display); }

std::string VirtualScreen::keys() {
  XSync(connection_->display, 0);
  while (XPending(connection_->display) > 0) {
    XEvent event;
    XNextEvent(connection_->display, &event);
    if (event.type != KeyPress && event.type != KeyRelease) continue;
    keys_ += event.type == KeyPress ? "+" : "-";
    keys_ += std::string(XKeysymToString(XLookupKeysym(&event.xkey, 0))) + ' ';
  }
  return keys_;
}

int VirtualScreen::window_count() const {
  Display* display = connection_->display;
  ::Window unused = 0;
  ::Window* children = nullptr;
  unsigned count = 0;
  XQueryTree(display, XDefaultRootWindow(display), &unused, &unused, &children, &count);
  XFree(children);
  return static_cast<int>(count);
}

}  // namespace facedir::test
