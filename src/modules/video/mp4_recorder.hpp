#pragma once

#include <optional>

#include "media/capture.hpp"
#include "modules/video/sound_reader.hpp"

namespace facedir {

// H.264 with each frame at its own time, and AAC sound, which any player takes.
class Mp4Recorder : public Recorder {
 public:
  // The sides of `size` are even. `sound` may be null.
  Mp4Recorder(const Path& path, cv::Size size, double rate, std::unique_ptr<InputStream> sound);

  void add(const cv::Mat& frame, double time) override;
  void finish(double end, bool is_complete) override;

 private:
  struct Track {
    Owned<AVCodecContext> encoder;
    Owned<AVFrame> frame = own(av_frame_alloc());
    AVStream* stream = nullptr;
    Owned<AVPacket> held;  // until the next one tells how long it lasts
  };

  void open_picture_track(cv::Size size, double rate);
  void open_sound_track();
  void open(Track& track);
  void add_sound_until(double time);
  void encode(Track& track, const AVFrame* frame);
  void write_held(Track& track, std::int64_t end);

  Owned<AVFormatContext> file_;
  Track picture_;
  Track sound_;
  Owned<SwsContext> scaler_;
  std::optional<SoundReader> reader_;
};

}  // namespace facedir
