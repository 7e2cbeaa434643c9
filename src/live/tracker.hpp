#pragma once

#include <map>
#include <optional>
#include <vector>

#include "face/recogniser.hpp"
#include "live/calibration.hpp"
#include "live/face_flow.hpp"
#include "live/head.hpp"
#include "live/identities.hpp"
#include "live/resting_look.hpp"
#include "live/scene_change.hpp"
#include "live/smoothing.hpp"

namespace facedir {

struct TrackerOptions {
  bool smooth = true;  // the steady faces
  std::optional<Calibration> calibration;
  bool flow = false;  // measure Head::flow
  // Search whenever something changes beside the known faces, so that a log has arrivals on time.
  bool is_eager = false;
  bool is_thrifty = false;  // a resting head may keep its pose for a few frames
};

// Follows faces through the frames of one video. Each is found again from its last box by the pose
// network alone; the whole frame is searched only now and then, or after a loss.
class Tracker {
 public:
  // `recogniser` must outlive the tracker.
  explicit Tracker(const Recogniser& recogniser, const TrackerOptions& options = {})
      : recogniser_(recogniser), options_(options) {}

  // `time` is in seconds, and must rise. Largest face first, each with the frame's own angles.
  std::vector<Detection> update(const ImageView& frame, double time);

  // The same faces with their angles filtered over time, which is what keys and events want.
  const std::vector<Detection>& steady_faces() const { return steady_faces_; }

  // The same again, as measured; none for a whole-frame model.
  const std::vector<Head>& heads() const { return heads_; }

  // After the frame's sides have been multiplied by these.
  void rescale(Point factors);

  TrackerOptions& options() { return options_; }
  const TrackerOptions& options() const { return options_; }

 private:
  struct Filters {
    RotationSmoother smoother;
    FaceFlow flow;
    RestingLook rest;
  };

  Detection describe(const ImageView& frame, Pose pose, int id);
  std::optional<Pose> follow(const ImageView& frame, const Identities::Track& track);
  bool is_cut_from(const ImageView& frame, const Identities::Track& track);
  void search_if_due(const ImageView& frame, double time, std::vector<Pose>& poses);

  const Recogniser& recogniser_;
  TrackerOptions options_;
  Recogniser::Scratch scratch_;
  Locator::Scratch coarse_scratch_;  // its levels have other sizes than a full search's
  SceneChange change_;
  Identities identities_;
  std::map<int, Filters> filters_;
  std::vector<Head> heads_;
  std::vector<Detection> steady_faces_;
  std::optional<double> last_search_;
  std::optional<double> last_full_search_;
};

}  // namespace facedir
