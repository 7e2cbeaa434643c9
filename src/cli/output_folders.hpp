#pragma once

#include <string>
#include <vector>

#include "cli/sorted_folder.hpp"
#include "report/rows.hpp"
#include "system/files.hpp"

// The files that `classify` makes.

namespace facedir {

// The source's name, with a code for its full path that keeps namesakes apart.
Path coded_name(const Path& source, const std::string& extension);

// That name in `folder`. Throws if the source is there itself, where a result could replace an
// input.
Path annotation_path(const Path& folder, const Path& source, const std::string& extension);

void save_annotated_picture(const Path& folder, std::string_view bytes, const Result& result);

// An output folder within an input folder is not read. Throws UsageError if that would hide a
// picture or a video that facedir did not put there. `sorted` may be null.
void require_nothing_hidden(const std::vector<std::string>& arguments,
                            const std::vector<Path>& outputs, const SortedFolder* sorted);

}  // namespace facedir
