#include "modules/desktop/keymap.hpp"

#include <xkbcommon/xkbcommon-x11.h>

#include "base/error.hpp"
#include "modules/desktop/x_display.hpp"

#include <X11/Xlib-xcb.h>

namespace facedir {
namespace {

using State = std::unique_ptr<xkb_state, void (*)(xkb_state*)>;

constexpr xkb_keycode_t kLastKey = 255;  // that X can name

}  // namespace

Keymap::Keymap(const XDisplay& display) {
  const std::unique_ptr<xkb_context, void (*)(xkb_context*)> context(
      xkb_context_new(XKB_CONTEXT_NO_FLAGS), xkb_context_unref);
  if (context && display) {
    xcb_connection_t* connection = XGetXCBConnection(display.get());
    xkb_x11_setup_xkb_extension(connection, 1, 0, XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, nullptr,
                                nullptr, nullptr, nullptr);
    const int device = xkb_x11_get_core_keyboard_device_id(connection);
    keymap_.reset(xkb_x11_keymap_new_from_device(context.get(), connection, device,
                                                 XKB_KEYMAP_COMPILE_NO_FLAGS));
    const State state(
        keymap_ ? xkb_x11_state_new_from_device(keymap_.get(), connection, device) : nullptr,
        xkb_state_unref);
    if (state) {
      locks_ = xkb_state_serialize_mods(state.get(), XKB_STATE_MODS_LOCKED);
      layout_ = xkb_state_serialize_layout(state.get(), XKB_STATE_LAYOUT_EFFECTIVE);
    }
  } else if (context) {
    keymap_.reset(xkb_keymap_new_from_names(context.get(), nullptr, XKB_KEYMAP_COMPILE_NO_FLAGS));
  }
  if (!keymap_) throw Error("cannot read the keyboard's layout");
}

std::vector<xkb_keycode_t> Keymap::keys_for(xkb_keysym_t symbol, bool is_shortcut) const {
  std::vector<xkb_keycode_t> keys = search(symbol, is_shortcut ? 0 : locks_, layout_);
  const xkb_layout_index_t layouts = is_shortcut ? xkb_keymap_num_layouts(keymap_.get()) : 0;
  for (xkb_layout_index_t layout = 0; keys.empty() && layout < layouts; ++layout) {
    keys = search(symbol, 0, layout);
  }
  return keys;
}

// Tries every key under each of the modifiers that layouts use.
std::vector<xkb_keycode_t> Keymap::search(xkb_keysym_t symbol, xkb_mod_mask_t locks,
                                          xkb_layout_index_t layout) const {
  const auto key_under = [&](const std::vector<xkb_keycode_t>& held, xkb_keysym_t wanted) {
    const State state(xkb_state_new(keymap_.get()), xkb_state_unref);
    xkb_state_update_mask(state.get(), 0, 0, locks, 0, 0, layout);
    for (const xkb_keycode_t key : held) xkb_state_update_key(state.get(), key, XKB_KEY_DOWN);
    for (xkb_keycode_t key = xkb_keymap_min_keycode(keymap_.get()); key <= kLastKey; ++key) {
      if (xkb_state_key_get_one_sym(state.get(), key) == wanted) return key;
    }
    return xkb_keycode_t{0};
  };
  const xkb_keycode_t shift = key_under({}, XKB_KEY_Shift_L);
  const xkb_keycode_t alt_gr = key_under({}, XKB_KEY_ISO_Level3_Shift);
  for (std::vector<xkb_keycode_t> keys :
       {std::vector<xkb_keycode_t>{}, {shift}, {alt_gr}, {alt_gr, shift}}) {
    std::erase(keys, 0);
    keys.push_back(key_under(keys, symbol));
    if (keys.back() != 0) return keys;
  }
  return {};
}

std::optional<xkb_keycode_t> Keymap::spare_key() const {
  for (xkb_keycode_t key = kLastKey; key > xkb_keymap_min_keycode(keymap_.get()); --key) {
    if (xkb_keymap_num_layouts_for_key(keymap_.get(), key) == 0) return key;
  }
  return std::nullopt;
}

}  // namespace facedir
