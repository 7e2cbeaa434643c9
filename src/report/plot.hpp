#pragma once

#include <map>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "nn/training_loop.hpp"

namespace facedir {

struct Series {
  std::string name;
  std::vector<cv::Point2d> points;  // NaN breaks the line
  std::vector<cv::Point2d> dotted;  // a companion curve, in the same colour
};

// A strip above the curves, coloured by kind.
struct Band {
  std::string name;
  std::map<std::string, std::vector<std::pair<double, double>>> spans;  // from x to x
};

struct Plot {
  std::string title;
  std::string x_name;
  std::string y_name;
  std::vector<Series> series;
  std::vector<Series> contours;                         // grey, unnamed and cut to the frame
  std::vector<std::pair<double, std::string>> markers;  // upright lines at these x
  bool logarithmic_y = false;
  std::vector<Band> bands;
  std::vector<cv::Point2d> includes;  // the axes reach these too
  cv::Size frame{440, 226};           // pixels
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

}  // namespace facedir
