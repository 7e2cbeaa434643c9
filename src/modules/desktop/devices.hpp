#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "live/input_device.hpp"
#include "modules/desktop/keymap.hpp"

namespace facedir {

// What XTEST and uinput share: from chords to keys, and what is down.
class VirtualDevice : public InputDevice {
 public:
  void set_keys(const std::string& chord, bool is_down) final;
  void set_button(Button button, bool is_down) final;

 protected:
  // Throws UsageError if the layout lacks a symbol, and none can be added.
  std::vector<xkb_keycode_t> keys_of(const std::string& chord);

  // For the destructor of the class that sends.
  void release_all();

 private:
  virtual Keymap keymap() const = 0;
  virtual std::vector<xkb_keycode_t> add_key(xkb_keysym_t /*symbol*/) { return {}; }
  virtual void send_key(xkb_keycode_t key, bool is_down) = 0;
  virtual void send_button(Button button, bool is_down) = 0;

  std::multimap<std::string, std::vector<xkb_keycode_t>> chords_;  // that are down
  std::multiset<xkb_keycode_t> keys_;                              // two may share one
  std::set<Button> buttons_;
};

std::unique_ptr<InputDevice> open_xtest(const std::vector<std::string>& chords);
std::unique_ptr<InputDevice> open_uinput(const std::vector<std::string>& chords);

}  // namespace facedir
