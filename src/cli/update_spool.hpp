#pragma once

#include <cstdio>
#include <memory>
#include <optional>

#include "live/video_pipeline.hpp"
#include "media/capture.hpp"

namespace facedir {

struct SpooledUpdate {
  Moment moment;
  Box frame;
  VideoUpdate update;  // its faces, heads and time
};

// A video's answers, never its pixels, in a temporary file that has no name. So a second pass over
// them needs neither decoding nor memory.
class UpdateSpool {
 public:
  UpdateSpool();
  void write(SpooledUpdate entry);
  void rewind();
  std::optional<SpooledUpdate> read();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::int64_t unread_ = 0;
};

}  // namespace facedir
