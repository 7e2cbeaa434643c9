#pragma once

#include <cstdint>
#include <string_view>

namespace facedir {

// CRC-32, as in zip and PNG.
std::uint32_t checksum(std::string_view bytes);

}  // namespace facedir
