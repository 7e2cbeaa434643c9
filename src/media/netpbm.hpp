#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

// PGM and its colour twin PPM, ASCII or binary. OpenCV ignores the maxval of binary files, which
// would load one CMU face twice as bright at one scale as at another.

namespace facedir {

bool is_netpbm(std::string_view bytes);

// Throws if the header is past the size limit.
void check_netpbm_size(std::string_view bytes);

// Grey or BGR, with each sample scaled by 255 / maxval.
cv::Mat decode_netpbm(std::string_view bytes);

}  // namespace facedir
