#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "model/model.hpp"

// What the dashboard and the indicator both draw.

namespace facedir {

inline cv::Scalar shade(double level) { return {level + 8, level + 3, level}; }  // a cool grey

void draw_bar(cv::Mat& picture, cv::Rect place, double share, const cv::Scalar& colour);

// The height, `height` at most, at which the text fits this width.
int fitting_height(const std::string& text, int height, int width);

// Toward that side of the screen; for `straight`, a target.
void draw_arrow(cv::Mat& picture, Direction direction, cv::Point centre, int radius,
                const cv::Scalar& colour);

}  // namespace facedir
