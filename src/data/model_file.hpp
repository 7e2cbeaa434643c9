#pragma once

#include <string>

#include "model/model.hpp"
#include "system/files.hpp"

namespace facedir {

// A built-in name ("classic", "general") or a file.
Model load_model(const std::string& name);

inline void save_model(const Model& model, const Path& path) { write_file(path, serialise(model)); }

}  // namespace facedir
