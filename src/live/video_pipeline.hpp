#pragma once

#include <map>
#include <optional>
#include <vector>

#include "live/events.hpp"
#include "live/guided_calibration.hpp"
#include "live/steady_pose.hpp"
#include "live/strobe.hpp"
#include "live/tracker.hpp"
#include "live/user_selector.hpp"

namespace facedir {

struct VideoOptions {
  TrackerOptions tracker;
  EventOptions events;
  bool centres_on_user = false;  // each new user's first steady pose becomes the centre
};

// Nothing fires in any but the first. After calibrating, the head must be back at rest.
enum class VideoPhase { steering, centring, calibrating, returning };

// What one frame brought. Times are the caller's.
struct VideoUpdate {
  std::vector<Detection> faces;         // largest first, with the frame's own angles: for logs
  std::vector<Detection> steady_faces;  // the same, filtered over time: for showing and acting
  std::vector<Head> heads;              // the same, before calibration
  std::optional<int> user_id;           // who steers; none while they are out of view
  std::vector<Event> events;            // everybody's
  // The user's alone, for acting on. No direction counts until they have come to rest.
  std::vector<Event> user_events;
  std::vector<GestureSpan> gestures;  // under way

  VideoPhase phase = VideoPhase::steering;
  std::optional<Prompts::Step> prompt;  // while calibrating
  std::optional<Calibration> learned;   // when the prompts have just ended
  bool has_new_centre = false;
  bool is_repeat =
      false;  // the frame was a strobing camera's unlit one, and the last answer stands

  double seconds = 0;
  double clock = 0;  // seconds too, but it never stands, goes back or overflows

  const Detection* user() const { return user_id ? with_id(steady_faces, *user_id) : nullptr; }
  const Head* user_head() const { return user_id ? with_id(heads, *user_id) : nullptr; }
  const GestureSpan* user_gesture() const;
};

// Follows one video: tracking, calibration, who steers, and events. Every front goes through it.
class VideoPipeline {
 public:
  // `recogniser` must outlive the pipeline. Throws UsageError for options that make no sense.
  explicit VideoPipeline(const Recogniser& recogniser, const VideoOptions& options = {});

  // The frame may have any size, and another than the last. If `seconds` has not risen, the frame
  // counts as 1/30 s later. Throws for an empty frame or a time that is no finite number, and then
  // nothing has changed.
  const VideoUpdate& update(const ImageView& frame, double seconds);

  // For when frames stall or end: every direction is left.
  const VideoUpdate& update_without_frame(double seconds);

  // In these three, the largest face takes over if the user is out of view.

  // Takes the present pose as straight ahead. Returns false if there is no face with angles.
  bool recentre();

  // Gives the user a moment to turn back, and takes their next steady pose as straight ahead.
  void recentre_when_steady();

  // The next updates bring prompts. If no direction can be learned, the range stays as it was.
  // Throws if the model gives no angles.
  void start_calibration();
  bool is_calibrating() const { return guide_.has_value(); }

  const std::optional<Calibration>& calibration() const { return tracker_.options().calibration; }
  const EventOptions& event_options() const { return everybody_.options(); }

 private:
  struct Settling {
    SteadyPose steady;
    std::optional<Rotation> pose;
  };

  void advance_clock(double seconds, double usual_step);
  void follow_size(const ImageView& frame);
  void pick_user();
  void set_centre(const Rotation& pose);
  void find_centre();
  void calibrate();
  void await_rest();
  void add_events(double seconds);
  void add_user_events();

  const Model& model_;
  bool centres_on_user_;
  StrobeDetector strobe_;
  Tracker tracker_;
  UserSelector selector_;
  EventDetector everybody_;
  VideoUpdate latest_;

  VideoPhase phase_ = VideoPhase::steering;
  double phase_start_ = 0;  // when it may begin to look for a centre, or last saw no rest
  bool has_new_centre_ = false;
  std::map<int, Settling> first_poses_;
  std::optional<GuidedCalibration> guide_;
  std::optional<Event> user_entered_;

  double clock_ = 0;
  std::optional<double> last_seconds_;
  std::optional<Box> last_bounds_;
};

}  // namespace facedir
