#include "report/annotated_video.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "report/overlay.hpp"

namespace facedir {

void AnnotatedVideo::add(const cv::Mat& frame, const std::vector<Detection>& faces, double time) {
  constexpr double kLongestGap = 10;  // seconds
  if (!recorder_) {
    recorder_ = video_module().record(file_.draft(), frame.size(), rate_);
    if (!recorder_) throw Error("cannot write the video {}", path_.string());
    next_time_ = time;
  }
  next_time_ = std::max(next_time_, time - kLongestGap);
  for (; next_time_ + 0.75 / rate_ < time; next_time_ += 1 / rate_) recorder_->add(picture_);
  frame.copyTo(picture_);
  draw_faces(picture_, faces, {.with_ids = true});
  recorder_->add(picture_);
  next_time_ += 1 / rate_;
}

void AnnotatedVideo::finish() {
  if (!recorder_) return;
  if (!recorder_->finish())
    throw Error("cannot write the video {}: is the disk full?", path_.string());
  file_.commit();
}

}  // namespace facedir
