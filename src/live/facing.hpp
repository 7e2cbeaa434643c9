#pragma once

#include <map>
#include <vector>

#include "live/head.hpp"
#include "live/lens.hpp"

namespace facedir {

// From the id of each head that is turned toward another, to that one's id.
std::map<int, int> who_faces_whom(const std::vector<Head>& heads, const Lens& lens);

}  // namespace facedir
