#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "face/detection.hpp"

namespace facedir {

// Colours are BGR.
inline cv::Scalar colour_for(const Detection& face) {
  return face.is_certain() ? cv::Scalar(140, 222, 84) : cv::Scalar(66, 184, 250);
}

// How the picture that is drawn on relates to the one that the faces were found in.
struct OverlayOptions {
  float scale = 1;
  bool mirrored = false;
  bool with_ids = false;
};

// A box, an arrow the way the face points, and a label, for each face.
void draw_faces(cv::Mat& picture, const std::vector<Detection>& faces, OverlayOptions options = {});

// `at` is the left end of the baseline, and `height` that of a capital in pixels.
void draw_text(cv::Mat& picture, const std::string& text, cv::Point at, int height,
               const cv::Scalar& colour);
int text_width(const std::string& text, int height);

}  // namespace facedir
