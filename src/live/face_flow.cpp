#include "live/face_flow.hpp"

#include <Eigen/LU>
#include <cmath>
#include <utility>

#include "image/resample.hpp"

namespace facedir {
namespace {

constexpr int kPatchSide = 32;
constexpr int kPatchInner = kPatchSide - 2;

auto inner(const Matrix& patch, int down = 0, int right = 0) {
  return patch.block<kPatchInner, kPatchInner>(1 + down, 1 + right).array();
}

// With a mean of 0 and a deviation of 1, so that a change of exposure is no movement.
void sample_patch(const ImageView& frame, Box region, Matrix& patch) {
  patch.resize(kPatchSide, kPatchSide);
  resample(frame, region, patch);
  patch.array() -= patch.mean();
  patch /= patch.norm() / kPatchSide + 1e-4F;
}

}  // namespace

std::optional<Point> FaceFlow::update(const ImageView& frame, Box face, const Rotation& pose) {
  constexpr float kKeyRange = 0.025F;  // face sizes; a head that has turned further looks different
  constexpr float kStaleError = 0.25F;
  constexpr float kWorstError = 0.6F;
  const Point box_step = face.centre() - std::exchange(last_centre_, face.centre());
  if (!region_) {
    take_key_frame(frame, face, pose);
    return std::nullopt;
  }
  Match match = align(frame, shift_);
  if (match.error > kStaleError) {  // too fast to follow; the box knows roughly where it went
    const Match other = align(frame, shift_ + box_step);
    if (other.error < match.error) match = other;
  }
  const Point step = (match.shift - std::exchange(shift_, match.shift)) / face.size();
  if (match.error > kStaleError || shift_.length() > kKeyRange * face.size()) {
    take_key_frame(frame, face, pose);
  }
  return match.error < kWorstError ? std::optional(step) : std::nullopt;
}

void FaceFlow::take_key_frame(const ImageView& frame, Box face, const Rotation& pose) {
  // In face sizes, from the middle of the box: toward the crown, and out of the face.
  const Eigen::Vector3f bridge = pose * Eigen::Vector3f(0, -0.08F, -0.1F);
  const float side = 0.48F * face.size();
  region_ = Box::around(face.centre() + Point{bridge.x(), bridge.y()} * face.size(), side, side);
  shift_ = {};
  sample_patch(frame, *region_, key_);
  slope_x_ = (inner(key_, 0, 1) - inner(key_, 0, -1)) / 2;
  slope_y_ = (inner(key_, 1, 0) - inner(key_, -1, 0)) / 2;
}

// Gauss-Newton steps, in which pixels that have changed, as in a blink, count for little.
FaceFlow::Match FaceFlow::align(const ImageView& frame, Point shift) {
  constexpr int kMostSteps = 8;
  constexpr float kConverged = 0.01F;  // pixels of the patch
  using Inner = Eigen::Array<float, kPatchInner, kPatchInner, Eigen::RowMajor>;
  float error = 0;
  for (int count = 0; count < kMostSteps; ++count) {
    sample_patch(frame, region_->moved(shift), patch_);
    const Inner residual = inner(patch_) - inner(key_);
    error = residual.abs().mean();
    const Inner weight = (1 + (residual / (1.5F * error + 0.02F)).square()).inverse().square();
    const Inner x = weight * slope_x_.array();
    const Inner y = weight * slope_y_.array();
    const float mixed = (x * slope_y_.array()).sum();
    const Eigen::Matrix2f hessian{{(x * slope_x_.array()).sum() + 1e-2F, mixed},
                                  {mixed, (y * slope_y_.array()).sum() + 1e-2F}};
    const Eigen::Vector2f step =
        hessian.inverse() * -Eigen::Vector2f((x * residual).sum(), (y * residual).sum());
    if (!(step.norm() < kPatchSide)) return {shift, INFINITY};
    shift += Point{step.x(), step.y()} * (region_->width / kPatchSide);
    if (step.norm() < kConverged) break;
  }
  return {shift, error};
}

}  // namespace facedir
