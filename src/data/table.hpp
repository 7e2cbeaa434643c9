#pragma once

#include <string_view>
#include <vector>

#include "data/dataset.hpp"

namespace facedir {

constexpr int kMaxTableMegabytes = 128;

// The rows of a label table with the columns path, split, person, direction, x, y, width, height,
// yaw, pitch and roll, in any order; only `path` is needed. Paths are taken from `file`'s folder.
std::vector<Sample> parse_table(std::string_view text, const Path& file);

}  // namespace facedir
