#pragma once

#include <string>
#include <vector>

#include "live/episodes.hpp"

namespace facedir {

// The seconds that each face of a finished log spent in each direction, a line at a time.
std::vector<std::string> time_table(const std::string& source, const EpisodeLog& log,
                                    std::vector<std::string> classes);

}  // namespace facedir
