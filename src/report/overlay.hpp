#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "face/detection.hpp"

namespace facedir {

// BGR: that of its direction, or of `uncertain`.
cv::Scalar colour_for(const Detection& face);

// How the picture that is drawn on relates to the one that the faces were found in.
struct OverlayOptions {
  float scale = 1;
  bool mirrored = false;
  bool with_ids = false;
  bool is_boxes_only = false;
};

// A box, an arrow the way the face points, and a label, for each face. Labels keep clear of faces
// and of each other; in a crowd they shrink to the number.
void draw_faces(cv::Mat& picture, const std::vector<Detection>& faces, OverlayOptions options = {});

// `at` is the left end of the baseline, and `height` that of a capital in pixels.
void draw_text(cv::Mat& picture, const std::string& text, cv::Point at, int height,
               const cv::Scalar& colour);
int text_width(const std::string& text, int height);

}  // namespace facedir
