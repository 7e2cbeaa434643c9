#pragma once

#include <map>
#include <optional>
#include <vector>

#include "face/calibration.hpp"
#include "face/identities.hpp"
#include "face/recogniser.hpp"
#include "face/smoothing.hpp"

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

  // `frame` is grey, BGR or BGRA, and `time` in seconds. Largest face first.
  std::vector<Face> update(const cv::Mat& frame, double time);

  TrackerOptions& options() { return options_; }

  // A tracked face's pose before calibration.
  Rotation measured_pose(int id) const { return heads_.at(id).pose; }

 private:
  struct Head {
    RotationSmoother smoother;
    Rotation pose;
  };

  const cv::Mat& grey_within(const cv::Mat& frame, cv::Rect2f region);
  std::optional<Pose> follow(const cv::Mat& frame, cv::Rect2f box);
  void search_if_due(const cv::Mat& frame, double time, std::vector<Pose>& poses);

  const Recogniser& recogniser_;
  TrackerOptions options_;
  Recogniser::Scratch scratch_;
  Locator::Scratch coarse_scratch_;  // its levels have other sizes than a full search's
  cv::Mat grey_;
  Identities identities_;
  std::map<int, Head> heads_;
  std::optional<double> last_search_;
  std::optional<double> last_full_search_;
};

}  // namespace facedir
