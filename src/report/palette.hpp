#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/checksum.hpp"

namespace facedir {

// 0xRRGGBB for a direction, or any other class or kind of episode. These are Okabe and Ito's, which
// stay apart for colour-blind readers, made light enough to carry dark text.
inline std::uint32_t colour_of(const std::string& kind) {
  static const std::map<std::string, std::uint32_t> kColours{
      {"straight", 0x3cc99a}, {"rest", 0x3cc99a}, {"left", 0x56b4e9},      {"right", 0xe69f00},
      {"up", 0xf0e442},       {"down", 0xdb8fba}, {"uncertain", 0xb4b4b4}, {"absent", 0xf0f0f0},
      {"nod", 0x0072b2},      {"shake", 0xd55e00}};
  const auto known = kColours.find(kind);
  return known != kColours.end() ? known->second : 0x606060 + (checksum(kind) & 0x9f9f9fU);
}

}  // namespace facedir
