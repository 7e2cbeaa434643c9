#pragma once

#include <string>

namespace facedir {

// Quoted where needed. A spreadsheet would run text that starts like a formula, so that gets a
// harmless `guard` first.
std::string csv_cell(std::string text, const char* guard = "'");

inline std::string csv_path(const std::string& path) { return csv_cell(path, "./"); }

}  // namespace facedir
