#include <cstdlib>
#include <string_view>

#include "modules/desktop/devices.hpp"
#include "modules/modules.hpp"

#include "modules/desktop/x_display.hpp"

#include <X11/Xutil.h>
#include <X11/extensions/Xrandr.h>
#include <X11/extensions/shape.h>

namespace facedir {
namespace {

// Override-redirect: the window manager never sees it, and so never gives it the focus.
class XOverlay : public Overlay {
 public:
  XOverlay() {
    Display* display = display_.get();
    if (display == nullptr || XDefaultDepth(display, XDefaultScreen(display)) != 24) {
      throw Error("the indicator needs an X display with 24-bit colour; give --no-window");
    }
    XSetWindowAttributes attributes{.event_mask = ExposureMask, .override_redirect = 1};
    window_ = XCreateWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, CopyFromParent,
                            InputOutput, nullptr, CWOverrideRedirect | CWEventMask, &attributes);
    XStoreName(display, window_, "facedir");
    XWMHints hints{.flags = InputHint, .input = 0};
    XSetWMHints(display, window_, &hints);
    XShapeCombineRectangles(display, window_, ShapeInput, 0, 0, nullptr, 0, ShapeSet, Unsorted);
    XSelectInput(display, XDefaultRootWindow(display),
                 SubstructureNotifyMask | StructureNotifyMask);
    measure();
  }

  void show(const cv::Mat& picture, bool is_centred, std::optional<Point> pointer) override {
    bool is_stale = !picture.empty();
    bool may_be_covered = false;
    while (XPending(display_.get()) > 0) {
      XEvent event;
      XNextEvent(display_.get(), &event);
      is_stale = is_stale || event.type == Expose;
      // Menus and other overlays are left on top: answering them would never end.
      may_be_covered = may_be_covered ||
                       (event.type == MapNotify && event.xmap.override_redirect == 0) ||
                       (event.type == ConfigureNotify && event.xconfigure.override_redirect == 0);
      if (event.type == ConfigureNotify && event.xconfigure.window == event.xconfigure.event)
        measure();
    }
    if (!picture.empty()) picture_ = picture;
    const cv::Rect place = place_for(is_centred, pointer);
    if (std::exchange(place_, place) != place || may_be_covered) {
      XMoveResizeWindow(display_.get(), window_, place.x, place.y, place.width, place.height);
      XMapRaised(display_.get(), window_);
    }
    if (is_stale) paint();
    XFlush(display_.get());
  }

 private:
  void measure() {
    const XWindowAttributes root = display_.root();
    monitor_ = screen_ = {0, 0, root.width, root.height};
    if (!display_.has_extension("RANDR")) return;
    int count = 0;
    XRRMonitorInfo* monitors = XRRGetMonitors(display_.get(), root.root, 1, &count);
    if (count > 0)
      monitor_ = {monitors->x, monitors->y, monitors->width, monitors->height};  // the primary
    XRRFreeMonitors(monitors);
  }

  cv::Rect place_for(bool is_centred, std::optional<Point> pointer) {
    constexpr int kGap = 48;  // pixels, which clear a panel and a scroll bar
    const cv::Size size = picture_.size();
    if (is_centred) return {(monitor_.tl() + monitor_.br() - cv::Point(size)) / 2, size};
    const auto corner = [&] {
      return cv::Rect({is_left_ ? monitor_.x + kGap : monitor_.br().x - kGap - size.width,
                       monitor_.br().y - kGap - size.height},
                      size);
    };
    const cv::Rect near = corner() - cv::Point(kGap, kGap) + cv::Size(2 * kGap, 2 * kGap);
    if (pointer &&
        near.contains(cv::Point2f(pointer->x * static_cast<float>(screen_.width - 1),
                                  pointer->y * static_cast<float>(screen_.height - 1)))) {
      is_left_ = !is_left_;
    }
    return corner();
  }

  void paint() {
    Display* display = display_.get();
    const int screen = XDefaultScreen(display);
    XImage* image = XCreateImage(display, XDefaultVisual(display, screen), 24, ZPixmap, 0,
                                 picture_.ptr<char>(), picture_.cols, picture_.rows, 32, 0);
    XPutImage(display, window_, XDefaultGC(display, screen), image, 0, 0, 0, 0, picture_.cols,
              picture_.rows);
    XFree(image);  // but not its pixels
  }

  XDisplay display_;
  Window window_ = 0;
  cv::Rect screen_;
  cv::Rect monitor_;
  cv::Rect place_;
  cv::Mat picture_;
  bool is_left_ = false;
};

// XWayland offers XTEST too, but what goes through that reaches only its own windows.
bool is_wayland() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return !variable("WAYLAND_DISPLAY").empty() || variable("XDG_SESSION_TYPE") == "wayland" ||
         XDisplay().has_extension("XWAYLAND");
}

void ring_bell() {
  if (const XDisplay display; display) XBell(display.get(), 0);
}

}  // namespace

FACEDIR_MODULE DesktopModule facedir_module{
    [] { return XDisplay() != nullptr; },
    is_wayland,
    open_xtest,
    open_uinput,
    []() -> std::unique_ptr<Overlay> { return std::make_unique<XOverlay>(); },
    ring_bell};

}  // namespace facedir
