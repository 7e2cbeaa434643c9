#include "live/resting_look.hpp"

namespace facedir {

Pose RestingLook::look(const PoseEstimator& estimator, const ImageView& frame, Box box, double time,
                       PoseEstimator::Scratch& scratch) {
  constexpr double kOldest = 0.11;  // seconds
  // Mean, in deviations of the crop. It moves an answer little more than the box's jitter does.
  constexpr float kSameCrop = 0.05F;
  if (pose_ && time - time_ < kOldest && overlap(box, box_) > 0.95F) {
    estimator.encode(frame, box_, scratch.input);
    if ((scratch.input - input_).cwiseAbs().mean() < kSameCrop) return *pose_;
  }
  pose_ = estimator.look(frame, box, {}, scratch);
  input_.swap(scratch.input);
  box_ = box;
  time_ = time;
  return *pose_;
}

}  // namespace facedir
