#include "desktop/drawing.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "report/overlay.hpp"

namespace facedir {

void draw_bar(cv::Mat& picture, cv::Rect place, double share, const cv::Scalar& colour) {
  cv::rectangle(picture, place, shade(52), cv::FILLED);
  place.width = cvRound(place.width * std::clamp(share, 0.0, 1.0));
  if (place.width > 0) cv::rectangle(picture, place, colour, cv::FILLED);
}

int fitting_height(const std::string& text, int height, int width) {
  while (height > 7 && text_width(text, height) > width) --height;
  return height;
}

void draw_arrow(cv::Mat& picture, Direction direction, cv::Point centre, int radius,
                const cv::Scalar& colour) {
  if (direction == Direction::straight) {
    cv::circle(picture, centre, radius * 2 / 3, colour, std::max(radius / 8, 1), cv::LINE_AA);
    cv::circle(picture, centre, radius / 5, colour, cv::FILLED, cv::LINE_AA);
    return;
  }
  const std::array<cv::Point2d, 4> ways{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
  const cv::Point2d along = ways.at(static_cast<std::size_t>(direction)) * radius;
  const cv::Point2d across(along.y, along.x);
  std::vector<cv::Point> outline;
  for (const auto& [ahead, aside] : {std::pair{1.0, 0.0},
                                     {0, 0.85},
                                     {0, 0.35},
                                     {-1, 0.35},
                                     {-1, -0.35},
                                     {0, -0.35},
                                     {0, -0.85}}) {
    outline.push_back(centre + cv::Point(along * ahead + across * aside));
  }
  cv::fillPoly(picture, std::vector<std::vector<cv::Point>>{outline}, colour, cv::LINE_AA);
}

}  // namespace facedir
