#pragma once

#include <memory>

// Include this last: Xlib defines macros such as None, Status and Success.
#include <X11/Xlib.h>

namespace facedir {

// The connection to $DISPLAY; null if there is none.
struct XDisplay : std::unique_ptr<Display, int (*)(Display*)> {
  XDisplay() : unique_ptr(XOpenDisplay(nullptr), XCloseDisplay) {}

  bool has_extension(const char* name) const {
    int unused = 0;
    return *this && XQueryExtension(get(), name, &unused, &unused, &unused) != 0;
  }

  // Of the whole screen, as it is now.
  XWindowAttributes root() const {
    XWindowAttributes attributes{};
    XGetWindowAttributes(get(), XDefaultRootWindow(get()), &attributes);
    return attributes;
  }
};

}  // namespace facedir
