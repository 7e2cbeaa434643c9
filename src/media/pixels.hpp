#pragma once

#include <opencv2/core/mat.hpp>

namespace facedir {

// Grey, BGR or BGRA pixels of any depth in 8 bits. Cameras put 10, 12 or 14 bits into 16 without
// saying so: white is the smallest of those ranges that holds the brightest pixel. Floats run from
// 0 to 1. Throws for any other matrix.
cv::Mat to_eight_bits(const cv::Mat& pixels);

// Likewise, as grey. Alpha is ignored.
cv::Mat to_grey(const cv::Mat& pixels);

// Grey or BGR pixels, with or without alpha, as they look on white: 8-bit grey or BGR.
cv::Mat on_white(const cv::Mat& pixels, bool is_premultiplied);

}  // namespace facedir
