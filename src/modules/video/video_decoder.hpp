#pragma once

#include "media/capture.hpp"
#include "modules/video/demuxer.hpp"
#include "modules/video/frame_converter.hpp"

namespace facedir {

class VideoDecoder : public Capture {
 public:
  // Decodes the first frame. Throws if there is none.
  VideoDecoder(std::unique_ptr<Demuxer> demuxer, bool is_network);

  Info info() override { return info_; }
  Step advance() override;
  void retrieve(Frame& frame, bool with_colour) override;

 private:
  bool decode();
  void feed();
  void note_loss(const AVPacket& packet);
  void open_decoder(AVStream& stream);
  double nominal_rate() const;

  std::unique_ptr<Demuxer> demuxer_;
  Timeline timeline_;
  AVStream* stream_ = nullptr;
  Owned<AVCodecContext> decoder_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  Owned<AVFrame> frame_ = own(av_frame_alloc());
  FrameConverter converter_;
  Info info_;
  bool is_draining_ = false;
  std::optional<std::int64_t> last_dts_;
  std::int64_t since_break_ = INT_MAX;  // packets
  std::int64_t since_gap_ = INT_MAX;
  bool is_damaged_ = false;  // since the last step
  bool is_waiting_ = false;  // `frame_` is decoded, and not yet handed out
};

}  // namespace facedir
