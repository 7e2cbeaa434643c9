#pragma once

#include <functional>

#include "live/video_review.hpp"
#include "media/source.hpp"

namespace facedir {

struct VideoReading {
  SourceOptions source;
  VideoOptions video;
  ReviewOptions review;
};

struct VideoListener {
  // `frame` has its moment, and its colours if those were asked for; `bounds` is its size.
  std::function<void(const Frame& frame, Box bounds, const VideoUpdate&)> on_frame;
  std::function<void(const std::vector<Event>&)> on_events;
  std::function<void()> on_damage;
  std::function<void()> on_stall;
};

// Follows a video to its end, or to a request to stop. If it needs a review, the listener hears of
// its frames only once all have been read. What was read before a failure is still told.
void read_video(Source& source, const Recogniser& recogniser, const VideoReading& how,
                const VideoListener& listener);

}  // namespace facedir
