#include "live/video_pipeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"

namespace facedir {

VideoPipeline::VideoPipeline(const Recogniser& recogniser, const VideoOptions& options)
    : model_(recogniser.model()),
      tracker_(recogniser, options.tracker),
      everybody_(model_, options.events),
      user_debouncer_(model_, options.events, false) {}

VideoUpdate VideoPipeline::update(const ImageView& frame, double seconds) {
  if (frame.empty()) throw Error("a frame must have pixels");
  advance_clock(seconds, 1 / 30.0);
  follow_size(frame);
  VideoUpdate update{tracker_.update(frame, clock_)};
  const Detection* subject = selector_.pick(update.faces, clock_);
  if (subject != nullptr) update.user_id = subject->id;
  if (subject == nullptr && !update.faces.empty()) subject = &update.faces.front();
  present_pose_.reset();
  if (subject != nullptr && subject->angles) present_pose_ = tracker_.measured_pose(subject->id);
  if (guide_) calibrate(update);
  add_events(update, seconds);
  return update;
}

VideoUpdate VideoPipeline::update_without_frame(double seconds) {
  advance_clock(seconds, 0);
  present_pose_.reset();
  VideoUpdate update;
  add_events(update, seconds);
  return update;
}

bool VideoPipeline::recentre() {
  if (!present_pose_) return false;
  std::optional<Calibration>& current = tracker_.options().calibration;
  current = {to_angles(*present_pose_), current.value_or(Calibration{}).range};
  selector_ = {};
  return true;
}

void VideoPipeline::start_calibration() {
  if (model_.kind != ModelKind::pose)
    throw UsageError("calibration needs angles, as general gives");
  guide_.emplace();
  selector_ = {};
}

// `usual_step` stands in where the caller's time has not risen.
void VideoPipeline::advance_clock(double seconds, double usual_step) {
  constexpr double kLeastStep = 1e-4;
  constexpr double kLongestStep = 3600;  // longer than anything is remembered
  if (!std::isfinite(seconds)) throw Error("a frame's time must be a number, and is {}", seconds);
  if (const std::optional<double> before = std::exchange(last_seconds_, seconds)) {
    const double step = seconds - *before;
    clock_ += step >= kLeastStep ? std::min(step, kLongestStep) : usual_step;
  }
}

// Calls and adaptive streams change their size, and go on showing the same view.
void VideoPipeline::follow_size(const ImageView& frame) {
  const Box bounds = frame.bounds();
  const std::optional<Box> before = std::exchange(last_bounds_, bounds);
  if (!before || *before == bounds) return;
  const Point factors{bounds.width / before->width, bounds.height / before->height};
  tracker_.rescale(factors);
  selector_.rescale(factors);
}

void VideoPipeline::calibrate(VideoUpdate& update) {
  update.prompt = guide_->advance(update.user_id ? present_pose_ : std::nullopt, clock_);
  if (update.prompt) return;
  const std::optional<GuidedCalibration> finished = std::exchange(guide_, std::nullopt);
  tracker_.options().calibration = finished->result();
  update.has_calibrated = true;
}

void VideoPipeline::add_events(VideoUpdate& update, double seconds) {
  const std::vector<Detection> nobody;  // the prompted turns must fire nothing
  update.events = everybody_.update(update.prompt ? nobody : update.faces, clock_);
  const Detection* user = update.prompt ? nullptr : update.user();
  if (user != nullptr && std::exchange(last_user_, user->id) != user->id) {
    user_debouncer_.update(nullptr, clock_, update.user_events);
  }
  user_debouncer_.update(user, clock_, update.user_events);
  for (Event& event : update.events) event.time = seconds;
  for (Event& event : update.user_events) event.time = seconds;
}

}  // namespace facedir
