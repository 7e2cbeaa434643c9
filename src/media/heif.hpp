#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace facedir {

bool is_heif(std::string_view bytes);

// The main picture of a HEIC file, upright, as BGR.
cv::Mat decode_heif(std::string_view bytes);

}  // namespace facedir
