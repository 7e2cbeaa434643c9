#include "modules/video/video_decoder.hpp"

#include <algorithm>
#include <utility>

#include "media/decoder.hpp"
#include "system/parallel.hpp"

namespace facedir {

VideoDecoder::VideoDecoder(std::unique_ptr<Demuxer> demuxer, bool is_network)
    : demuxer_(std::move(demuxer)), timeline_(*demuxer_) {
  is_waiting_ = decode();
  if (!is_waiting_)
    throw Error("{}", decoder_ ? "it has no frame that can be decoded" : "it holds no video");
  // A broadcast is joined between two key frames, and that is no damage.
  if (demuxer_->may_jump()) is_damaged_ = false;
  const double seconds =
      static_cast<double>(std::max<std::int64_t>(demuxer_->context().duration, 0)) / AV_TIME_BASE;
  info_ = {is_network && demuxer_->is_open_ended(),
           fmt::format("{}x{}", frame_->width, frame_->height), nominal_rate(),
           stream_->nb_frames > 0 ? stream_->nb_frames : std::llround(seconds * nominal_rate())};
}

Capture::Step VideoDecoder::advance() {
  if (!is_waiting_) is_waiting_ = decode();
  if (std::exchange(is_damaged_, false)) return {Step::Kind::damage};
  if (!std::exchange(is_waiting_, false)) return {Step::Kind::end};
#if LIBAVUTIL_VERSION_MAJOR >= 58
  const std::int64_t ticks = frame_->duration;
#else
  const std::int64_t ticks = frame_->pkt_duration;
#endif
  const double duration =
      ticks > 0 ? static_cast<double>(ticks) * av_q2d(stream_->time_base) : 1 / info_.rate;
  return {Step::Kind::frame,
          timeline_.place(frame_->best_effort_timestamp, stream_->time_base, duration), duration};
}

void VideoDecoder::retrieve(Frame& frame, bool with_colour) {
  converter_.convert(demuxer_->context(), *stream_, *frame_, with_colour, frame);
}

// Returns false at the end.
bool VideoDecoder::decode() {
  constexpr int kMostFailures = 100;  // while draining, when no new packet can end them
  for (int failures = 0; failures < kMostFailures;) {
    const int status =
        decoder_ ? avcodec_receive_frame(decoder_.get(), frame_.get()) : AVERROR(EAGAIN);
    if (status >= 0) {
      is_damaged_ = is_damaged_ || frame_->decode_error_flags != 0;
      return true;
    }
    if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && is_draining_)) break;
    is_damaged_ = is_damaged_ || status != AVERROR(EAGAIN);
    if (is_draining_) {
      ++failures;
    } else if (status == AVERROR(EAGAIN)) {
      feed();
    }
  }
  return false;
}

// Gives the decoder one more packet, or tells it that there are none.
void VideoDecoder::feed() {
  while (demuxer_->read(*packet_, is_damaged_)) {
    AVStream* stream = demuxer_->context().streams[packet_->stream_index];
    // In some formats a stream is only known once its first packet comes, which may be late.
    if (!decoder_ && stream == demuxer_->main_stream(AVMEDIA_TYPE_VIDEO)) open_decoder(*stream);
    if (decoder_ && stream != stream_) stream->discard = AVDISCARD_ALL;
    if (stream != stream_ || packet_->size == 0) continue;  // an empty one would mean the end
    note_loss(*packet_);
    if (avcodec_send_packet(decoder_.get(), packet_.get()) < 0) is_damaged_ = true;
    return;
  }
  is_draining_ = true;
  if (decoder_ && avcodec_send_packet(decoder_.get(), nullptr) < 0) is_damaged_ = true;
}

// A transport stream's counters also break where two recordings were joined, but no time is
// missing.
void VideoDecoder::note_loss(const AVPacket& packet) {
  constexpr int kNearby = 3;  // packets; a parser passes the flag on a little early or late
  since_break_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0 ? 0 : since_break_ + 1;
  ++since_gap_;
  if (packet.dts == AV_NOPTS_VALUE) return;
  const std::optional<std::int64_t> before = std::exchange(last_dts_, packet.dts);
  const double step =
      static_cast<double>(packet.dts) - static_cast<double>(before.value_or(packet.dts));
  const double seconds = step * av_q2d(stream_->time_base);
  if (seconds * nominal_rate() > 1.5 && seconds < 60) since_gap_ = 0;
  if (before && std::max(since_break_, since_gap_) <= kNearby) is_damaged_ = true;
}

void VideoDecoder::open_decoder(AVStream& stream) {
  stream_ = &stream;
  decoder_ = decoder_of(stream);
  decoder_->max_pixels = kMaxMegapixels * std::int64_t{1'000'000};
  // Each thread takes a frame, and so delays a live picture by one. A file gets more threads than
  // there are cores, since frames wait for each other and for our work on the last.
  constexpr int kMostThreads = 16;  // as FFmpeg advises
  decoder_->thread_count =
      demuxer_->is_open_ended() ? 1 : std::min(available_threads() + 4, kMostThreads);
  checked(avcodec_open2(decoder_.get(), nullptr, nullptr));
}

double VideoDecoder::nominal_rate() const {
  for (const AVRational stated :
       {stream_->avg_frame_rate, decoder_->framerate, stream_->r_frame_rate}) {
    if (stated.den > 0 && av_q2d(stated) > 0.01 && av_q2d(stated) <= 1000) return av_q2d(stated);
  }
  return 25;
}

}  // namespace facedir
