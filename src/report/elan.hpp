#pragma once

#include <string>
#include <vector>

#include "live/episodes.hpp"
#include "system/files.hpp"

namespace facedir {

// An ELAN annotation file (EAF 3.0) that is linked to `video`, with tiers for each person.
std::string elan_document(const Path& video, const std::vector<Episode>& episodes);

}  // namespace facedir
