#include "learn/takes.hpp"

#include <algorithm>

#include "learn/parts.hpp"

namespace facedir {

TrainingSet divide_takes(const std::vector<Take>& takes) {
  TrainingSet set{.encoding = kCropEncoding};
  for (const auto& [name, crops] : takes) {
    const std::string label = standard_label(name);
    const auto unit = std::ranges::find(set.classes, label) - set.classes.begin();
    if (unit == std::ssize(set.classes)) set.classes.push_back(label);
    for (Eigen::Index row = 0; row < crops.rows(); ++row) {
      const bool is_kept_back = part_at(row, crops.rows(), false) == Part::validation;
      LabelledInputs& part = is_kept_back ? set.validation : set.training;
      part.labels.push_back(static_cast<int>(unit));
      part.inputs.conservativeResize(std::ssize(part.labels), crops.cols());
      part.inputs.bottomRows(1) = crops.row(row);
    }
  }
  return set;
}

}  // namespace facedir
