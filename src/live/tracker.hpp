#pragma once

#include <map>
#include <optional>
#include <vector>

#include "face/recogniser.hpp"
#include "live/calibration.hpp"
#include "live/identities.hpp"
#include "live/scene_change.hpp"
#include "live/smoothing.hpp"

namespace facedir {

struct TrackerOptions {
  bool smooth = true;
  std::optional<Calibration> calibration;
};

// Follows faces through the frames of one video. Each is found again from its last box by the pose
// network alone; the whole frame is searched only now and then, or after a loss.
class Tracker {
 public:
  // `recogniser` must outlive the tracker.
  explicit Tracker(const Recogniser& recogniser, const TrackerOptions& options = {})
      : recogniser_(recogniser), options_(options) {}

  // `time` is in seconds, and must rise. Largest face first.
  std::vector<Detection> update(const ImageView& frame, double time);

  // After the frame's sides have been multiplied by these.
  void rescale(Point factors);

  TrackerOptions& options() { return options_; }
  const TrackerOptions& options() const { return options_; }

  // A tracked face's pose before calibration.
  Rotation measured_pose(int id) const { return heads_.at(id).pose; }

 private:
  struct Head {
    RotationSmoother smoother;
    Rotation pose = Rotation::Identity();
  };

  std::optional<Pose> follow(const ImageView& frame, const Identities::Track& track);
  bool is_cut_from(const ImageView& frame, const Identities::Track& track);
  void search_if_due(const ImageView& frame, double time, std::vector<Pose>& poses);

  const Recogniser& recogniser_;
  TrackerOptions options_;
  Recogniser::Scratch scratch_;
  Locator::Scratch coarse_scratch_;  // its levels have other sizes than a full search's
  SceneChange change_;
  Identities identities_;
  std::map<int, Head> heads_;
  std::optional<double> last_search_;
  std::optional<double> last_full_search_;
};

}  // namespace facedir
