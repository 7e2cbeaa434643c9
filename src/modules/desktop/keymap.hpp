#pragma once

#include <xkbcommon/xkbcommon.h>

#include <memory>
#include <optional>
#include <vector>

namespace facedir {

struct XDisplay;

// The keyboard's layout and locks at one moment: the display's, or without one the layout that
// $XKB_DEFAULT_LAYOUT names.
class Keymap {
 public:
  explicit Keymap(const XDisplay& display);

  // The keys that give this symbol, Shift or AltGr first. In a shortcut, Caps Lock is ignored, and
  // so is a switch to another layout, as programs ignore them there. Empty if there are none.
  std::vector<xkb_keycode_t> keys_for(xkb_keysym_t symbol, bool is_shortcut) const;

  // A key that has no symbol.
  std::optional<xkb_keycode_t> spare_key() const;

 private:
  std::vector<xkb_keycode_t> search(xkb_keysym_t symbol, xkb_mod_mask_t locks,
                                    xkb_layout_index_t layout) const;

  std::unique_ptr<xkb_keymap, void (*)(xkb_keymap*)> keymap_{nullptr, xkb_keymap_unref};
  xkb_mod_mask_t locks_ = 0;
  xkb_layout_index_t layout_ = 0;
};

}  // namespace facedir
