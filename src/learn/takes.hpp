#pragma once

#include <string>
#include <vector>

#include "learn/learn_classifier.hpp"

namespace facedir {

// One stretch of recording, of one class.
struct Take {
  std::string label;
  Matrix crops;  // a row of 960 for each frame in turn, in kCropEncoding
};

// The end of each take is kept for validation, since neighbouring frames are near copies. Classes
// are in the order of their first takes.
TrainingSet divide_takes(const std::vector<Take>& takes);

}  // namespace facedir
