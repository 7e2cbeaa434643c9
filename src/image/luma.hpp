#pragma once

#include <cstdint>

#include "image/image_view.hpp"

namespace facedir {

// A line of pixels as grey from 0 to 255. Colours are weighted by BT.601, in 15-bit fixed point,
// exactly as OpenCV does it.
void make_grey(const std::uint8_t* pixels, PixelFormat format, int width, std::uint8_t* grey);

}  // namespace facedir
