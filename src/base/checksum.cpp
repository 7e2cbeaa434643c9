#include "base/checksum.hpp"

#include <array>

namespace facedir {

// Spelled out, since a library for it would be the wheel's and the page's largest dependency.
std::uint32_t checksum(std::string_view bytes) {
  static constexpr auto kRemainders = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; std::uint32_t & entry : table) {
      entry = byte++;
      for (int bit = 0; bit < 8; ++bit) entry = entry >> 1U ^ (entry & 1U) * 0xedb88320U;
    }
    return table;
  }();
  std::uint32_t sum = ~0U;
  for (const unsigned char byte : bytes) sum = sum >> 8U ^ kRemainders[(sum ^ byte) & 0xffU];
  return ~sum;
}

}  // namespace facedir
