#pragma once

#include "media/capture.hpp"
#include "modules/video/ffmpeg.hpp"

namespace facedir {

// From decoded frames, of any size and pixel format, to what a player would show.
class FrameConverter {
 public:
  void convert(AVFormatContext& file, AVStream& stream, AVFrame& decoded, bool with_colour,
               Frame& frame);

 private:
  void to_bgr(const AVFrame& decoded, cv::Mat& colour);

  Owned<SwsContext> scaler_;
  cv::Mat grey_;
  cv::Mat colour_;
};

}  // namespace facedir
