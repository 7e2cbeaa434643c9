#pragma once

#include <nlohmann/json.hpp>

namespace facedir {

// A version 1 file's description as version 2 has it. The arrays are the same in both.
nlohmann::json from_version_1(nlohmann::json description);

}  // namespace facedir
