#pragma once

#include <opencv2/core/mat.hpp>

#include "nn/matrix.hpp"

namespace facedir {

// Fills `result` with the area means of a region of an 8-bit or float grey picture, scaled to
// [0,1]; where it enlarges, that is bilinear. The region may lie between pixels or reach outside
// the picture, where all is black. cv::resize can do neither, and is several times slower.
void resample(const cv::Mat& grey, cv::Rect2f region, Eigen::Ref<Matrix> result);

inline cv::Rect2f whole(const cv::Mat& picture) {
  return {0, 0, static_cast<float>(picture.cols), static_cast<float>(picture.rows)};
}

// OpenCV's view of the same memory.
inline cv::Mat as_mat(Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()), CV_32F, values.data()};
}

}  // namespace facedir
