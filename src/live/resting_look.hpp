#pragma once

#include <optional>

#include "face/pose.hpp"

namespace facedir {

// Looks at one head, frame after frame, and spares the network while the crop stays the same.
// An answer is repeated for a tenth of a second at most, so noise still averages out.
class RestingLook {
 public:
  // As PoseEstimator::look does for an upright head. `time` is in seconds.
  Pose look(const PoseEstimator& estimator, const ImageView& frame, Box box, double time,
            PoseEstimator::Scratch& scratch);

 private:
  Matrix input_;  // of the last pass
  Box box_;
  std::optional<Pose> pose_;
  double time_ = 0;
};

}  // namespace facedir
