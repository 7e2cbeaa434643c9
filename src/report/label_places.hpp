#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

namespace facedir {

// The place for a label of this size that is nearest to `face`, within `reach` pixels of it, inside
// the picture and clear of all that is `taken`. Above is best, and then below.
std::optional<cv::Rect> free_place(cv::Size label, cv::Rect face, int reach, cv::Size picture,
                                   const std::vector<cv::Rect>& taken);

}  // namespace facedir
