#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string>

#include "modules/video/ffmpeg.hpp"
#include "system/input_stream.hpp"

namespace facedir {

// The packets of a file, a pipe or a network stream.
class Demuxer {
 public:
  // Real containers only, and nothing that they refer to.
  explicit Demuxer(std::unique_ptr<InputStream> file);
  explicit Demuxer(const std::string& url);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  AVFormatContext& context() const { return *context_; }

  // Whether its end is unknown. Its packets are then taken as they come, with no look ahead.
  bool is_open_ended() const { return is_open_ended_; }

  // Whether its clock may jump, as in broadcast formats, which can be joined and cut anywhere.
  bool may_jump() const {
    return (context_->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) != 0;
  }

  // The timestamp, in seconds, that a player shows as 0; none if it is open-ended.
  std::optional<double> origin() const;

  // The main stream of this type, or null while none is known. A cover picture is no video.
  AVStream* main_stream(AVMediaType type) const;

  // Returns false at the end. Sets `is_damaged` if something had to be skipped on the way.
  bool read(AVPacket& packet, bool& is_damaged);

 private:
  static int read_bytes(void* self, std::uint8_t* bytes, int count);
  static std::int64_t seek_bytes(void* self, std::int64_t offset, int from);
  const AVInputFormat* probe();
  void look_ahead();
  void renew_deadline();

  std::unique_ptr<InputStream> file_;
  std::exception_ptr file_failure_;
  Owned<AVIOContext> reader_;
  std::chrono::steady_clock::time_point deadline_;
  Owned<AVFormatContext> context_;
  bool is_open_ended_ = false;
};

// Turns one stream's timestamps into seconds from the origin that always rise.
class Timeline {
 public:
  explicit Timeline(const Demuxer& demuxer)
      : origin_(demuxer.origin()), may_jump_(demuxer.may_jump()) {}

  // `duration` is this frame's, in seconds.
  double place(std::int64_t timestamp, AVRational unit, double duration);

 private:
  std::optional<double> origin_;
  bool may_jump_;
  std::optional<double> last_;
  double expected_ = 0;
};

}  // namespace facedir
