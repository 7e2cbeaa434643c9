#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string_view>

// What OpenCV's decoders leave unchecked: size, completeness and the range of the pixels.

namespace facedir {

inline bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }

void require_within_limit(std::int64_t width, std::int64_t height);

// The size in the header of a JPEG, PNG, BMP, WebP or TIFF file; empty for other formats.
// Throws if that is past the limit or the file is cut off.
cv::Size check_picture_file(std::string_view bytes);

// Cameras put 10, 12 or 14 bits into 16 without saying so: white is the smallest of those ranges
// that holds the brightest pixel. Floats run from 0 to 1.
cv::Mat to_eight_bits(const cv::Mat& pixels);

}  // namespace facedir
