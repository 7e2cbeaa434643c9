#pragma once

#include <string>

namespace facedir {

// The table of functions that NAME_module.so exports. It is loaded from beside the program or
// library, in a build tree or an installation, and stays loaded.
const void* load_module(const std::string& name);

}  // namespace facedir
