#pragma once

#include <xkbcommon/xkbcommon.h>

#include <string>
#include <vector>

namespace facedir {

// The symbols of "ctrl+l", "PageDown", "A", "+" or "Control_L+Tab". Throws UsageError for a name
// that is no key's.
std::vector<xkb_keysym_t> parse_chord(const std::string& text);

bool is_modifier(xkb_keysym_t symbol);

}  // namespace facedir
