#include "modules/desktop/devices.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "modules/desktop/chord.hpp"

namespace facedir {

// The layout is read anew each time, since the user may have switched it.
std::vector<xkb_keycode_t> VirtualDevice::keys_of(const std::string& chord) {
  const std::vector<xkb_keysym_t> symbols = parse_chord(chord);
  const Keymap layout = keymap();
  std::vector<xkb_keycode_t> keys;
  for (const xkb_keysym_t symbol : symbols) {
    std::vector<xkb_keycode_t> found = layout.keys_for(symbol, is_modifier(symbols.front()));
    if (found.empty()) found = add_key(symbol);
    if (found.empty()) throw UsageError("the keyboard's present layout cannot type '{}'", chord);
    keys.insert(keys.end(), found.begin(), found.end());
  }
  return keys;
}

void VirtualDevice::set_keys(const std::string& chord, bool is_down) try {
  if (is_down) {
    for (const xkb_keycode_t key : chords_.emplace(chord, keys_of(chord))->second) {
      if (!keys_.contains(key)) send_key(key, true);
      keys_.insert(key);
    }
  } else if (const auto held = chords_.extract(chord)) {
    std::for_each(held.mapped().rbegin(), held.mapped().rend(), [this](xkb_keycode_t key) {
      keys_.extract(key);
      if (!keys_.contains(key)) send_key(key, false);
    });
  }
} catch (const Error& failure) {  // a switch of layout must not take the pointer away too
  fmt::print(stderr, "facedir: {}\n", failure.what());
}

void VirtualDevice::set_button(Button button, bool is_down) {
  if (is_down ? buttons_.insert(button).second : buttons_.erase(button) > 0) {
    send_button(button, is_down);
  }
}

void VirtualDevice::release_all() {
  while (!chords_.empty()) set_keys(std::string(chords_.begin()->first), false);
  while (!buttons_.empty()) set_button(*buttons_.begin(), false);
}

}  // namespace facedir
