#include "media/pixels.hpp"

#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/error.hpp"

namespace facedir {

cv::Mat to_eight_bits(const cv::Mat& pixels) {
  if (pixels.empty() || pixels.dims != 2 || pixels.channels() == 2 || pixels.channels() > 4) {
    throw Error("a picture must have pixels, in 1, 3 or 4 channels");
  }
  if (pixels.depth() == CV_8U) return pixels;
  double white = 1;
  if (pixels.depth() == CV_16F || pixels.depth() == CV_32F || pixels.depth() == CV_64F) {
    const double mean =
        cv::norm(pixels, cv::NORM_L1) / static_cast<double>(pixels.total()) / pixels.channels();
    if (mean > 1.001) throw Error("floats must run from 0 to 1, and their mean is {:.3g}", mean);
  } else {
    const double brightest = cv::norm(pixels, cv::NORM_INF);
    for (white = 255; white < brightest;) white = white * 4 + 3;
  }
  cv::Mat result;
  pixels.convertTo(result, CV_8U, 255 / white);
  return result;
}

cv::Mat to_grey(const cv::Mat& pixels) {
  cv::Mat result = to_eight_bits(pixels);
  if (result.channels() > 1) cv::cvtColor(result, result, cv::COLOR_BGR2GRAY);
  return result;
}

cv::Mat on_white(const cv::Mat& pixels, bool is_premultiplied) {
  if (pixels.channels() % 2 == 1) return to_eight_bits(pixels);
  std::vector<cv::Mat> planes;
  cv::split(pixels, planes);
  cv::Mat alpha = planes.back();
  if (alpha.depth() == CV_16U) alpha.convertTo(alpha, CV_8U, 1 / 257.0);  // always its full range
  alpha = to_eight_bits(alpha);
  planes.pop_back();
  cv::Mat colour;
  cv::merge(planes, colour);
  colour = to_eight_bits(colour);
  if (colour.channels() == 3) cv::cvtColor(alpha, alpha, cv::COLOR_GRAY2BGR);
  if (!is_premultiplied) cv::multiply(colour, alpha, colour, 1 / 255.0);
  cv::bitwise_not(alpha, alpha);
  return colour + alpha;
}

}  // namespace facedir
