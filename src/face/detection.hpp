#pragma once

#include "face/face.hpp"
#include "image/geometry.hpp"

namespace facedir {

// The installed library's Face is the same, with OpenCV's box.
using Detection = BasicFace<Box>;

}  // namespace facedir
