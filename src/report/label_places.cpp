#include "report/label_places.hpp"

#include <algorithm>

namespace facedir {

std::optional<cv::Rect> free_place(cv::Size label, cv::Rect face, int reach, cv::Size picture,
                                   const std::vector<cv::Rect>& taken) {
  const int step = std::max(label.height / 3, 1);
  const int middle = face.x + (face.width - label.width) / 2;
  for (int gap = step / 2; gap <= reach; gap += step) {
    const int left = face.x - gap - label.width;
    const int right = face.br().x + gap;
    std::vector<cv::Point> corners;
    for (const int x : {middle, face.x, face.br().x - label.width, left, right}) {
      corners.insert(corners.end(), {{x, face.y - gap - label.height}, {x, face.br().y + gap}});
    }
    corners.insert(corners.begin() + 6, {{right, face.y}, {left, face.y}});
    for (const cv::Point corner : corners) {
      const cv::Rect place({std::max(std::min(corner.x, picture.width - label.width), 0),
                            std::max(std::min(corner.y, picture.height - label.height), 0)},
                           label);
      if (std::ranges::all_of(taken, [&](cv::Rect other) { return (place & other).empty(); }))
        return place;
    }
  }
  return std::nullopt;
}

}  // namespace facedir
