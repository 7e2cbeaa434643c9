#pragma once

#include <memory>
#include <vector>

#include "face/detection.hpp"
#include "media/source.hpp"

namespace facedir {

// An MP4 file of a source's frames with their faces drawn in, at their true times and, from a file,
// with the sound. It takes its name only on `finish`.
class AnnotatedVideo {
 public:
  // `source` must outlive it, and give colour. `every` is as in SourceOptions.
  AnnotatedVideo(const Path& path, const Source& source, int every);

  // The first frame sets the size, and others are fitted into that.
  void add(const Frame& frame, const std::vector<Detection>& faces);

  // `is_complete`: the source was read to its end.
  void finish(bool is_complete);

 private:
  Path path_;
  PendingFile file_;
  const Source& source_;
  double rate_;
  std::unique_ptr<Recorder> recorder_;  // null before the first frame, and after a failure
  cv::Mat picture_;
};

}  // namespace facedir
