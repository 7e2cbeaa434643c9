#pragma once

#include <string>

#include "learn/recipe.hpp"

namespace facedir {

// One update from the starting weights and the first training example, in the lecture's symbols.
std::string trace_update(const Recipe& recipe, const Network& start, const Examples& training);

}  // namespace facedir
