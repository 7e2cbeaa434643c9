#include "modules/desktop/chord.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace facedir {
namespace {

xkb_keysym_t symbol_named(const std::string& name) {
  static const std::map<std::string, xkb_keysym_t> kEveryday{
      {"ctrl", XKB_KEY_Control_L},
      {"control", XKB_KEY_Control_L},
      {"shift", XKB_KEY_Shift_L},
      {"alt", XKB_KEY_Alt_L},
      {"altgr", XKB_KEY_ISO_Level3_Shift},
      {"super", XKB_KEY_Super_L},
      {"win", XKB_KEY_Super_L},
      {"meta", XKB_KEY_Super_L},
      {"cmd", XKB_KEY_Super_L},
      {"enter", XKB_KEY_Return},
      {"esc", XKB_KEY_Escape},
      {"del", XKB_KEY_Delete},
      {"ins", XKB_KEY_Insert},
      {"pageup", XKB_KEY_Page_Up},
      {"pgup", XKB_KEY_Page_Up},
      {"pagedown", XKB_KEY_Page_Down},
      {"pgdn", XKB_KEY_Page_Down},
      {"arrowleft", XKB_KEY_Left},
      {"arrowright", XKB_KEY_Right},
      {"arrowup", XKB_KEY_Up},
      {"arrowdown", XKB_KEY_Down},
      {"capslock", XKB_KEY_Caps_Lock},
      {"printscreen", XKB_KEY_Print},
      {"spacebar", XKB_KEY_space},
      {"play", XKB_KEY_XF86AudioPlay},
      {"mute", XKB_KEY_XF86AudioMute},
      {"volumeup", XKB_KEY_XF86AudioRaiseVolume},
      {"volumedown", XKB_KEY_XF86AudioLowerVolume}};
  if (const xkb_keysym_t exact = xkb_keysym_from_name(name.c_str(), XKB_KEYSYM_NO_FLAGS))
    return exact;
  const std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(name);
  if (letters.size() == 1) return xkb_utf32_to_keysym(letters[0]);
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  const auto found = kEveryday.find(plain);
  return found != kEveryday.end() ? found->second
                                  : xkb_keysym_from_name(name.c_str(), XKB_KEYSYM_CASE_INSENSITIVE);
}

}  // namespace

bool is_modifier(xkb_keysym_t symbol) {
  return (symbol >= XKB_KEY_Shift_L && symbol <= XKB_KEY_Hyper_R) ||
         symbol == XKB_KEY_ISO_Level3_Shift;
}

std::vector<xkb_keysym_t> parse_chord(const std::string& text) {
  std::vector<xkb_keysym_t> symbols;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('+', start + 1), text.size());  // "ctrl++"
    const std::string name = text.substr(start, end - start);
    const xkb_keysym_t symbol = symbol_named(name);
    if (symbol == XKB_KEY_NoSymbol) {
      throw UsageError(
          "there is no key or action '{}'; keys are such as a, Left, PageDown or ctrl+l, and "
          "actions such as click, scroll-down or pause",
          name.empty() ? text : name);
    }
    // Ctrl+L is how people write the shortcut without Shift.
    symbols.push_back(std::ranges::any_of(symbols, is_modifier) ? xkb_keysym_to_lower(symbol)
                                                                : symbol);
    start = end + 1;
  }
  return symbols;
}

}  // namespace facedir
