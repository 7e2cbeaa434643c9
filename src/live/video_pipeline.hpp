#pragma once

#include <optional>
#include <vector>

#include "live/events.hpp"
#include "live/guided_calibration.hpp"
#include "live/tracker.hpp"
#include "live/user_selector.hpp"

namespace facedir {

struct VideoOptions {
  TrackerOptions tracker;
  EventOptions events;
};

// What one frame brought.
struct VideoUpdate {
  std::vector<Detection> faces;  // largest first
  std::optional<int> user_id;    // who steers; none while they are out of view
  std::vector<Event> events;     // everybody's
  // The user's alone, for acting on. There are none until the user has come to rest.
  std::vector<Event> user_events;
  std::optional<Prompts::Step> prompt;  // while calibrating, when nothing is entered
  bool has_calibrated = false;          // the prompts have just ended

  const Detection* user() const { return user_id ? with_id(faces, *user_id) : nullptr; }
};

// Follows one video: tracking, calibration, who steers, and events. Every front goes through it.
class VideoPipeline {
 public:
  // `recogniser` must outlive the pipeline. Throws UsageError for options that make no sense.
  explicit VideoPipeline(const Recogniser& recogniser, const VideoOptions& options = {});

  // The frame may have any size, and another than the last. If `seconds` has not risen, the frame
  // counts as 1/30 s later. Throws for an empty frame or a time that is no finite number, and then
  // nothing has changed; and if a calibration ends without a result.
  VideoUpdate update(const ImageView& frame, double seconds);

  // For when frames stall or end: every direction is left.
  VideoUpdate update_without_frame(double seconds);

  // Takes the present pose of the user, or else of the largest face, as straight ahead, and lets
  // the largest face take over. Returns false if there is no face with angles.
  bool recentre();

  // The next updates bring prompts, for the largest face. Throws if the model gives no angles.
  void start_calibration();
  bool is_calibrating() const { return guide_.has_value(); }

  const std::optional<Calibration>& calibration() const { return tracker_.options().calibration; }

 private:
  void advance_clock(double seconds, double usual_step);
  void follow_size(const ImageView& frame);
  void calibrate(VideoUpdate& update);
  void add_events(VideoUpdate& update, double seconds);

  const Model& model_;
  Tracker tracker_;
  UserSelector selector_;
  EventDetector everybody_;
  Debouncer user_debouncer_;
  std::optional<GuidedCalibration> guide_;

  double clock_ = 0;  // seconds; unlike the caller's time it never stands, goes back or overflows
  std::optional<double> last_seconds_;
  std::optional<Box> last_bounds_;
  std::optional<int> last_user_;
  std::optional<Rotation> present_pose_;  // before calibration
};

}  // namespace facedir
