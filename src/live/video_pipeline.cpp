#include "live/video_pipeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"

namespace facedir {

const GestureSpan* VideoUpdate::user_gesture() const {
  const auto found = std::ranges::find(gestures, user_id, &GestureSpan::face);
  return found != gestures.end() ? &*found : nullptr;
}

VideoPipeline::VideoPipeline(const Recogniser& recogniser, const VideoOptions& options)
    : model_(recogniser.model()),
      centres_on_user_(options.centres_on_user),
      tracker_(recogniser, options.tracker),
      everybody_(model_, options.events) {
  if (!options.events.gestures.empty()) tracker_.options().flow = true;
}

const VideoUpdate& VideoPipeline::update(const ImageView& frame, double seconds) {
  if (frame.empty()) throw Error("a frame must have pixels");
  advance_clock(seconds, 1 / 30.0);
  follow_size(frame);
  if (strobe_.is_unlit(frame, latest_.heads.empty() ? frame.bounds() : latest_.heads[0].box)) {
    latest_.events.clear();
    latest_.user_events.clear();
    latest_.learned.reset();
    if (latest_.prompt) latest_.prompt->is_new = false;
    latest_.is_repeat = true;
    return latest_;
  }
  latest_ = {tracker_.update(frame, clock_), tracker_.steady_faces(), tracker_.heads()};
  latest_.has_new_centre = std::exchange(has_new_centre_, false);
  pick_user();
  if (phase_ == VideoPhase::returning) await_rest();
  latest_.phase = phase_;  // the faces were judged before what follows
  if (phase_ == VideoPhase::calibrating) calibrate();
  find_centre();
  add_events(seconds);
  return latest_;
}

const VideoUpdate& VideoPipeline::update_without_frame(double seconds) {
  advance_clock(seconds, 0);
  latest_ = {.phase = phase_};
  add_events(seconds);
  return latest_;
}

bool VideoPipeline::recentre() {
  if (model_.kind != ModelKind::pose || latest_.heads.empty()) return false;
  set_centre((latest_.user_id ? *latest_.user_head() : latest_.heads.front()).pose);
  selector_.vacate();
  return true;
}

void VideoPipeline::recentre_when_steady() {
  constexpr double kTurningBack = 0.7;  // seconds
  if (model_.kind != ModelKind::pose || guide_) return;
  phase_ = VideoPhase::centring;
  phase_start_ = clock_ + kTurningBack;
  first_poses_.clear();
  selector_.vacate();
}

void VideoPipeline::start_calibration() {
  if (model_.kind != ModelKind::pose)
    throw UsageError("calibration needs angles, as general gives");
  guide_.emplace();
  phase_ = VideoPhase::calibrating;
  selector_.vacate();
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

void VideoPipeline::pick_user() {
  if (model_.kind == ModelKind::whole_frame) {
    latest_.user_id = latest_.faces.front().id;
    return;
  }
  const Head* user = selector_.pick(latest_.heads, clock_);
  if (user != nullptr) latest_.user_id = user->id;
  if (!selector_.is_newcomer()) return;
  if (guide_) guide_.emplace();
  if (guide_ || !centres_on_user_ || phase_ == VideoPhase::centring) return;
  if (const std::optional<Rotation>& pose = first_poses_[user->id].pose) return set_centre(*pose);
  phase_ = VideoPhase::centring;
  phase_start_ = clock_;
}

void VideoPipeline::set_centre(const Rotation& pose) {
  std::optional<Calibration>& current = tracker_.options().calibration;
  current = {to_angles(pose), current.value_or(Calibration{}).range};
  has_new_centre_ = true;
  if (!guide_) phase_ = VideoPhase::steering;
}

// Everybody is watched, since whoever takes over from a portrait does so by turning away.
void VideoPipeline::find_centre() {
  if (phase_ == VideoPhase::centring ? clock_ < phase_start_ : !centres_on_user_) return;
  std::erase_if(first_poses_,
                [&](const auto& entry) { return with_id(latest_.heads, entry.first) == nullptr; });
  for (const Head& head : latest_.heads) {
    Settling& first = first_poses_[head.id];
    if (!first.pose) first.pose = first.steady.update(head.pose, clock_);
    if (first.pose && phase_ == VideoPhase::centring && head.id == latest_.user_id)
      set_centre(*first.pose);
  }
}

void VideoPipeline::calibrate() {
  const Head* user = latest_.user_head();
  latest_.prompt =
      guide_->advance(user != nullptr ? std::optional(user->pose) : std::nullopt, clock_);
  if (latest_.prompt) return;
  latest_.learned = std::exchange(guide_, std::nullopt)->result();
  set_centre(to_rotation(latest_.learned->centre));
  if (latest_.learned->has_range()) tracker_.options().calibration = latest_.learned;
  centres_on_user_ = false;
  phase_ = VideoPhase::returning;
  phase_start_ = clock_;
}

void VideoPipeline::await_rest() {
  const Detection* user = latest_.user();
  if (user == nullptr || user->direction != event_options().rest) phase_start_ = clock_;
  if (clock_ - phase_start_ >= 0.15) phase_ = VideoPhase::steering;
}

void VideoPipeline::add_events(double seconds) {
  latest_.events = latest_.phase == VideoPhase::steering
                       ? everybody_.update(latest_.steady_faces, clock_, latest_.heads)
                       : everybody_.mute(latest_.steady_faces, clock_);
  latest_.gestures = everybody_.gestures();
  add_user_events();
  latest_.seconds = seconds;
  latest_.clock = clock_;
  const auto convert = [&](double& time) { time = seconds - (clock_ - time); };
  for (Event& event : latest_.events) convert(event.time);
  for (Event& event : latest_.user_events) convert(event.time);
  for (GestureSpan& span : latest_.gestures) {
    convert(span.start);
    convert(span.end);
  }
}

void VideoPipeline::add_user_events() {
  if (user_entered_ && user_entered_->face != latest_.user_id) {
    latest_.user_events.push_back(
        {clock_, user_entered_->face, Event::Kind::leave, user_entered_->direction});
    user_entered_.reset();
  }
  for (const Event& event : latest_.events) {
    if (event.face != latest_.user_id) continue;
    if (event.kind == Event::Kind::enter) {
      if (!everybody_.follows_rest(event)) continue;
      user_entered_ = event;
    } else if (event.kind == Event::Kind::leave) {
      if (!std::exchange(user_entered_, std::nullopt)) continue;
    } else if (!user_entered_ && !from_name<Gesture>(event.direction)) {
      continue;  // the long hold of a direction that did not count
    }
    latest_.user_events.push_back(event);
  }
}

}  // namespace facedir
