#pragma once

#include <opencv2/core/mat.hpp>

#include "base/error.hpp"
#include "image/image_view.hpp"
#include "media/capture.hpp"
#include "nn/matrix.hpp"

// Between the core's types and OpenCV's. Views share the memory, and do not keep it alive.

namespace facedir {

inline cv::Point2f to_cv(Point point) { return {point.x, point.y}; }
inline cv::Rect2f to_cv(Box box) { return {box.x, box.y, box.width, box.height}; }
inline Point from_cv(cv::Point2f point) { return {point.x, point.y}; }
inline Box from_cv(cv::Rect2f box) { return {box.x, box.y, box.width, box.height}; }

inline Box whole(const cv::Mat& picture) {
  return {0, 0, static_cast<float>(picture.cols), static_cast<float>(picture.rows)};
}

// Of 8-bit grey, BGR or BGRA pixels.
inline ImageView view_of(const cv::Mat& pixels) {
  const int type = pixels.type();
  if (pixels.empty() || pixels.dims != 2 ||
      (type != CV_8UC1 && type != CV_8UC3 && type != CV_8UC4)) {
    throw Error("a picture must have pixels, in 1, 3 or 4 channels");
  }
  const PixelFormat colour = type == CV_8UC3 ? PixelFormat::bgr : PixelFormat::bgra;
  return {pixels.data, pixels.cols, pixels.rows, static_cast<std::ptrdiff_t>(pixels.step[0]),
          type == CV_8UC1 ? PixelFormat::grey : colour};
}

inline ImageView view_of(const Frame& frame) {
  ImageView view = view_of(frame.pixels);
  if (frame.luma_owner) view.format = PixelFormat::luma;
  return view;
}

inline cv::Mat as_mat(Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()), CV_32F, values.data()};
}

}  // namespace facedir
