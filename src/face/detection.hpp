#pragma once

#include <algorithm>

#include "face/face.hpp"
#include "image/geometry.hpp"

namespace facedir {

// The installed library's Face is the same, with OpenCV's box.
using Detection = BasicFace<Box>;

// Null if there is none.
inline const Detection* with_id(const std::vector<Detection>& faces, int id) {
  const auto found = std::ranges::find(faces, id, &Detection::id);
  return found == faces.end() ? nullptr : &*found;
}

}  // namespace facedir
