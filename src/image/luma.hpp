#pragma once

#include <cstdint>

#include "image/image_view.hpp"

namespace facedir {

// BT.601 luma of a line of colour pixels, in 15-bit fixed point, exactly as OpenCV computes it.
void make_grey(const std::uint8_t* pixels, PixelFormat format, int width, std::uint8_t* grey);

}  // namespace facedir
