#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "nn/training_loop.hpp"

namespace facedir {

struct Series {
  std::string name;
  std::vector<cv::Point2d> points;
  std::vector<cv::Point2d> dotted;  // a companion curve, in the same colour
};

struct Plot {
  std::string title;
  std::string x_name;
  std::string y_name;
  std::vector<Series> series;
  std::vector<Series> contours;                         // grey, unnamed and cut to the frame
  std::vector<std::pair<double, std::string>> markers;  // upright lines at these x
  bool logarithmic_y = false;
};

// A line chart as an SVG element, which is also a whole file.
std::string to_svg(const Plot& plot);

struct NamedHistory {
  std::string name;
  const History* history;
};

// By epoch. One model has a curve for training and one for validation, and marks at its best epoch
// and its last. Of several, each has a colour, with its training curve dotted.
Plot error_curves(const std::vector<NamedHistory>& histories);
Plot accuracy_curves(const std::vector<NamedHistory>& histories);

// Text that stays text inside HTML or SVG, in attributes too.
std::string escaped(const std::string& text);

}  // namespace facedir
