#pragma once

#include "live/seats.hpp"
#include "live/usual_pose.hpp"
#include "live/video_pipeline.hpp"

namespace facedir {

struct ReviewOptions {
  int people = 0;              // if set, ids become seats
  bool finds_centres = false;  // each person's usual pose becomes their straight ahead

  bool is_needed() const { return people > 0 || finds_centres; }
};

// What only the whole of a video can tell. It is shown every update, and then each one again.
class VideoReview {
 public:
  // `recogniser` must outlive the review.
  VideoReview(const Recogniser& recogniser, const EventOptions& events, ReviewOptions options)
      : recogniser_(recogniser), options_(options), events_(recogniser.model(), events) {}

  void survey(const VideoUpdate& update, Box frame);
  void settle();

  // From its faces, heads and time alone; events and gestures are found anew.
  void revise(VideoUpdate& update);

 private:
  const Recogniser& recogniser_;
  ReviewOptions options_;
  EventDetector events_;
  Seats seats_;
  std::map<int, UsualPose> poses_;      // by track
  std::map<int, Calibration> centres_;  // by final id
};

}  // namespace facedir
