#pragma once

#include <memory>
#include <vector>

#include "face/detection.hpp"
#include "modules/modules.hpp"

namespace facedir {

// An MP4 file of frames with their faces drawn in. It takes its name only on `finish`.
class AnnotatedVideo {
 public:
  AnnotatedVideo(const Path& path, double rate) : path_(path), file_(path), rate_(rate) {}

  // Frames are repeated to fill gaps in `time`, so that it plays as long as its source.
  void add(const cv::Mat& frame, const std::vector<Detection>& faces, double time);
  void finish();

 private:
  Path path_;
  PendingFile file_;
  double rate_;
  std::unique_ptr<Recorder> recorder_;
  cv::Mat picture_;
  double next_time_ = 0;
};

}  // namespace facedir
