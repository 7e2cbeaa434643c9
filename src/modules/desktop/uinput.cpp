#include <libevdev/libevdev-uinput.h>

#include <array>
#include <cmath>
#include <system_error>

#include "base/error.hpp"
#include "modules/desktop/devices.hpp"
#include "modules/desktop/x_display.hpp"

namespace facedir {
namespace {

using Description = std::unique_ptr<libevdev, void (*)(libevdev*)>;
using Node = std::unique_ptr<libevdev_uinput, void (*)(libevdev_uinput*)>;

constexpr std::array<unsigned, 3> kButtonCodes{BTN_LEFT, BTN_MIDDLE, BTN_RIGHT};
constexpr int kAxisEnd = 32767;
constexpr unsigned kKeyOffset = 8;  // from the kernel's codes to XKB's

Node create_node(const Description& description, const char* name) {
  libevdev_set_name(description.get(), name);
  libevdev_uinput* node = nullptr;
  const int status =
      libevdev_uinput_create_from_device(description.get(), LIBEVDEV_UINPUT_OPEN_MANAGED, &node);
  if (status == 0) return {node, libevdev_uinput_destroy};
  throw Error(
      "cannot open /dev/uinput, which steering needs on Wayland: {}. {} (--input x11 needs no "
      "permission, but reaches only XWayland's windows)",
      std::generic_category().message(-status),
      status == -EACCES || status == -EPERM
          ? R"(To allow it, put KERNEL=="uinput", TAG+="uaccess", OPTIONS+="static_node=uinput" )"
            "in /etc/udev/rules.d/60-facedir.rules and restart"
          : "To load its driver, run: sudo modprobe uinput");
}

Node create_keyboard() {
  const Description keyboard(libevdev_new(), libevdev_free);
  for (unsigned key = 1; key < 256 - kKeyOffset; ++key) {
    libevdev_enable_event_code(keyboard.get(), EV_KEY, key, nullptr);
  }
  return create_node(keyboard, "facedir keyboard");
}

// Absolute, like a virtual machine's, so that the desktop adds no acceleration of its own.
Node create_mouse() {
  const Description mouse(libevdev_new(), libevdev_free);
  const input_absinfo axis{.maximum = kAxisEnd};
  for (const unsigned code : kButtonCodes)
    libevdev_enable_event_code(mouse.get(), EV_KEY, code, nullptr);
  for (const unsigned code : {ABS_X, ABS_Y})
    libevdev_enable_event_code(mouse.get(), EV_ABS, code, &axis);
  for (const unsigned code : {REL_WHEEL, REL_HWHEEL}) {
    libevdev_enable_event_code(mouse.get(), EV_REL, code, nullptr);
  }
  return create_node(mouse, "facedir pointer");
}

void report(const Node& node, unsigned type,
            std::initializer_list<std::pair<unsigned, int>> values) {
  for (const auto& [code, value] : values)
    libevdev_uinput_write_event(node.get(), type, code, value);
  libevdev_uinput_write_event(node.get(), EV_SYN, SYN_REPORT, 0);
}

class UinputDevice : public VirtualDevice {
 public:
  explicit UinputDevice(const std::vector<std::string>& chords) {
    for (const std::string& chord : chords) keys_of(chord);
    keyboard_ = create_keyboard();
    mouse_ = create_mouse();
  }

  ~UinputDevice() override { release_all(); }

  void move_to(Point place) override {
    report(mouse_, EV_ABS,
           {{ABS_X, std::lround(place.x * kAxisEnd)}, {ABS_Y, std::lround(place.y * kAxisEnd)}});
  }

  void scroll(int right, int down) override {
    report(mouse_, EV_REL,
           {down != 0 ? std::pair{REL_WHEEL, -down} : std::pair{REL_HWHEEL, right}});
  }

 private:
  // The compositor hands its layout to XWayland, which may come and go.
  Keymap keymap() const override { return Keymap(XDisplay()); }

  void send_key(xkb_keycode_t key, bool is_down) override {
    report(keyboard_, EV_KEY, {{key - kKeyOffset, static_cast<int>(is_down)}});
  }

  void send_button(Button button, bool is_down) override {
    report(mouse_, EV_KEY,
           {{kButtonCodes.at(static_cast<std::size_t>(button)), static_cast<int>(is_down)}});
  }

  Node keyboard_{nullptr, libevdev_uinput_destroy};
  Node mouse_{nullptr, libevdev_uinput_destroy};
};

}  // namespace

std::unique_ptr<InputDevice> open_uinput(const std::vector<std::string>& chords) {
  return std::make_unique<UinputDevice>(chords);
}

}  // namespace facedir
