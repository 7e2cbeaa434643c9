#pragma once

#include <optional>
#include <string_view>

namespace facedir {

// The bytes of a model file that is compiled into the program.
std::optional<std::string_view> built_in_bytes(std::string_view name);

}  // namespace facedir
