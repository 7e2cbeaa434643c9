#include <array>
#include <chrono>
#include <cmath>
#include <thread>

#include "base/error.hpp"
#include "modules/desktop/chord.hpp"
#include "modules/desktop/devices.hpp"
#include "modules/desktop/x_display.hpp"

#include <X11/extensions/XTest.h>

namespace facedir {
namespace {

class XtestDevice : public VirtualDevice {
 public:
  explicit XtestDevice(const std::vector<std::string>& chords) {
    for (const std::string& chord : chords) parse_chord(chord);
    if (!display_.has_extension("XTEST")) {
      throw Error(
          "steering needs an X11 display or a Wayland session; on a console, give --input uinput");
    }
  }

  ~XtestDevice() override {
    release_all();
    // A program looks a key's symbol up only when it gets to the key.
    if (!added_.empty()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    for (const xkb_keycode_t key : added_) assign(key, NoSymbol);
  }

  void move_to(Point place) override {
    const XWindowAttributes screen = display_.root();
    const auto pixel = [](float share, int count) {
      return static_cast<int>(std::lround(share * static_cast<float>(count - 1)));
    };
    XTestFakeMotionEvent(display_.get(), -1, pixel(place.x, screen.width),
                         pixel(place.y, screen.height), CurrentTime);
    XFlush(display_.get());
  }

  // X has a button for each way of the wheel.
  void scroll(int right, int down) override {
    for (const auto& [notches, back] : {std::pair{down, 4}, {right, 6}}) {
      for (int notch = 0; notch < 2 * std::abs(notches); ++notch) {
        send(back + (notches > 0 ? 1 : 0), notch % 2 == 0);
      }
    }
  }

 private:
  Keymap keymap() const override { return Keymap(display_); }

  std::vector<xkb_keycode_t> add_key(xkb_keysym_t symbol) override {
    const std::optional<xkb_keycode_t> key = keymap().spare_key();
    if (!key) return {};
    assign(added_.emplace_back(*key), symbol);
    return {*key};
  }

  void assign(xkb_keycode_t key, KeySym symbol) {
    std::array<KeySym, 2> levels{symbol, symbol};
    XChangeKeyboardMapping(display_.get(), static_cast<int>(key), 2, levels.data(), 1);
    XSync(display_.get(), 0);
  }

  void send_key(xkb_keycode_t key, bool is_down) override {
    XTestFakeKeyEvent(display_.get(), key, static_cast<int>(is_down), CurrentTime);
    XSync(display_.get(), 1);  // and drop the notices of new layouts, which nobody reads
  }

  void send_button(Button button, bool is_down) override {
    send(static_cast<int>(button) + 1, is_down);
  }

  void send(int button, bool is_down) {
    XTestFakeButtonEvent(display_.get(), button, static_cast<int>(is_down), CurrentTime);
    XSync(display_.get(), 1);
  }

  XDisplay display_;
  std::vector<xkb_keycode_t> added_;
};

}  // namespace

std::unique_ptr<InputDevice> open_xtest(const std::vector<std::string>& chords) {
  return std::make_unique<XtestDevice>(chords);
}

}  // namespace facedir
