#pragma once

#include <string>
#include <vector>

#include "report/rows.hpp"
#include "system/files.hpp"

// The files that `classify` makes.

namespace facedir {

// In `folder`: the source's name, with a code for its full path that keeps namesakes apart.
// Throws if the source is in that folder itself, where a result could replace an input.
Path annotation_path(const Path& folder, const Path& source, const std::string& extension);

void save_annotated_picture(const Path& folder, std::string_view bytes, const Result& result);

// Links the picture into the subfolder for its answer, and out of those for other answers.
void sort_into(const Path& folder, const Result& result, std::vector<std::string> classes);

}  // namespace facedir
