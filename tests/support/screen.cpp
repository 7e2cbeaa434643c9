#include "support/screen.hpp"

// Last, and never in a unity build: Xlib defines macros such as None, Status and Success.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace facedir::test {

struct VirtualScreen::Connection {
  Display* display;

  std::string title_of(::Window window) const {
    char* name = nullptr;
    if (window <= PointerRoot || XFetchName(display, window, &name) == 0) return "";
    return std::unique_ptr<char, int (*)(void*)>(name, XFree).get();
  }

  // From the bottom up.
  std::vector<::Window> windows() const {
    ::Window unused = 0;
    ::Window* children = nullptr;
    unsigned count = 0;
    XQueryTree(display, XDefaultRootWindow(display), &unused, &unused, &children, &count);
    std::vector<::Window> all(children, children + count);
    XFree(children);
    return all;
  }
};

VirtualScreen::VirtualScreen(bool notes_buttons)
    : server_(
          {"Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-r"}) {
  wait_until([&] { return has(server_.out_so_far(), "\n"); });
  name_ = ":" + lines_of(server_.out_so_far()).front();
  Display* display = XOpenDisplay(name_.c_str());
  REQUIRE(display != nullptr);
  connection_ = std::make_unique<Connection>(Connection{display});
  XSelectInput(
      display, XDefaultRootWindow(display),
      KeyPressMask | KeyReleaseMask | (notes_buttons ? ButtonPressMask | ButtonReleaseMask : 0));
  XKeysymToKeycode(display, XK_a);  // from here on, Xlib follows changes of layout
  XAutoRepeatOff(display);
  XSync(display, 0);
}

VirtualScreen::~VirtualScreen() { XCloseDisplay(connection_->display); }

std::string VirtualScreen::keys() {
  XSync(connection_->display, 0);
  while (XPending(connection_->display) > 0) {
    XEvent event;
    XNextEvent(connection_->display, &event);
    if (event.type == MappingNotify) XRefreshKeyboardMapping(&event.xmapping);
    if (event.type == ButtonPress || event.type == ButtonRelease) {
      keys_ += fmt::format("{}button{}@{},{} ", event.type == ButtonPress ? '+' : '-',
                           event.xbutton.button, event.xbutton.x_root, event.xbutton.y_root);
    }
    if (event.type != KeyPress && event.type != KeyRelease) continue;
    const auto name = [](KeySym symbol) {
      return std::string(symbol != NoSymbol ? XKeysymToString(symbol) : "?") + ' ';
    };
    keys_ += (event.type == KeyPress ? "+" : "-") + name(XLookupKeysym(&event.xkey, 0));
    KeySym symbol = NoSymbol;
    char letter = 0;
    XLookupString(&event.xkey, &letter, 1, &symbol, nullptr);
    if (event.type == KeyRelease || IsModifierKey(symbol)) continue;
    typed_ += ((event.xkey.state & ControlMask) != 0 ? "ctrl+" : "") + name(symbol);
  }
  return keys_;
}

std::string VirtualScreen::take_typed() {
  keys();
  return std::exchange(typed_, "");
}

void VirtualScreen::open_document(const std::string& title) {
  Display* display = connection_->display;
  const ::Window window =
      XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1024, 768, 0, 0, 0);
  XStoreName(display, window, title.c_str());
  XSelectInput(display, window, KeyPressMask | KeyReleaseMask);
  XMapRaised(display, window);
  XSync(display, 0);
}

std::string VirtualScreen::focused() const {
  ::Window window = 0;
  int unused = 0;
  XGetInputFocus(connection_->display, &window, &unused);
  return connection_->title_of(window);
}

std::string VirtualScreen::topmost() const {
  return connection_->title_of(connection_->windows().back());
}

int VirtualScreen::window_count() const { return static_cast<int>(connection_->windows().size()); }

}  // namespace facedir::test
