#pragma once

#include "media/source.hpp"

namespace facedir {

// Every frame of `capture` in order, with its own time. `file` is empty unless it is a local one.
std::unique_ptr<Source> make_file_source(const std::string& name, const Path& file,
                                         std::unique_ptr<Capture> capture,
                                         const SourceOptions& options);

}  // namespace facedir
