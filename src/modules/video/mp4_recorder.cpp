#include "modules/video/mp4_recorder.hpp"

#include <algorithm>
#include <cmath>

namespace facedir {
namespace {

constexpr int kTicks = 90'000;  // of the picture's clock, in a second

Owned<AVCodecContext> encoder_for(AVCodecID id) {
  const AVCodec* codec = avcodec_find_encoder(id);
  if (codec == nullptr) throw Error("FFmpeg has no {} encoder", avcodec_get_name(id));
  return own(avcodec_alloc_context3(codec));
}

}  // namespace

Mp4Recorder::Mp4Recorder(const Path& path, cv::Size size, double rate,
                         std::unique_ptr<InputStream> sound) {
  AVFormatContext* file = nullptr;
  checked(avformat_alloc_output_context2(&file, nullptr, "mp4", nullptr));
  file_.reset(file);
  av_dict_set(&file->metadata, "comment", kAnnotationMark, 0);
  open_picture_track(size, rate);
  if (sound && reader_.emplace(std::move(sound)).has_sound()) open_sound_track();
  // With the prefix, no file name can be taken for a network address.
  checked(avio_open(&file->pb, ("file:" + absolute(path).string()).c_str(), AVIO_FLAG_WRITE));
  checked(avformat_write_header(file, nullptr));
}

void Mp4Recorder::open_picture_track(cv::Size size, double rate) {
  picture_.encoder = encoder_for(AV_CODEC_ID_H264);
  AVCodecContext& encoder = *picture_.encoder;
  AVFrame& frame = *picture_.frame;
  frame.width = encoder.width = size.width;
  frame.height = encoder.height = size.height;
  frame.format = encoder.pix_fmt = AV_PIX_FMT_YUV420P;
  frame.pts = -1;
  encoder.colorspace = AVCOL_SPC_SMPTE170M;  // what the scaler makes
  encoder.sample_aspect_ratio = {1, 1};
  encoder.time_base = {1, kTicks};
  encoder.framerate = av_d2q(rate, 100'000);
  encoder.max_b_frames = 0;  // so that packets come in the order of their times
  encoder.thread_count = 0;
  av_opt_set(encoder.priv_data, "preset", "veryfast", 0);
  av_opt_set(encoder.priv_data, "crf", "21", 0);
  open(picture_);
  scaler_ = own(sws_getContext(size.width, size.height, AV_PIX_FMT_BGR24, size.width, size.height,
                               encoder.pix_fmt, SWS_BILINEAR, nullptr, nullptr, nullptr));
}

void Mp4Recorder::open_sound_track() {
  constexpr int kAacFrame = 1024;  // samples
  sound_.encoder = encoder_for(AV_CODEC_ID_AAC);
  AVCodecContext& encoder = *sound_.encoder;
  AVFrame& frame = *sound_.frame;
  frame.format = encoder.sample_fmt = AV_SAMPLE_FMT_FLTP;
  frame.sample_rate = encoder.sample_rate = SoundReader::kRate;
  frame.nb_samples = kAacFrame;
  frame.pts = 0;
  av_channel_layout_default(&frame.ch_layout, 2);
  av_channel_layout_default(&encoder.ch_layout, 2);
  encoder.time_base = {1, SoundReader::kRate};
  encoder.bit_rate = 160'000;
  av_opt_set(encoder.priv_data, "aac_coder", "fast", 0);
  open(sound_);
}

void Mp4Recorder::open(Track& track) {
  track.encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  checked(avcodec_open2(track.encoder.get(), nullptr, nullptr));
  checked(av_frame_get_buffer(track.frame.get(), 0));
  track.stream = avformat_new_stream(file_.get(), nullptr);
  if (track.stream == nullptr) throw std::bad_alloc();
  track.stream->time_base = track.encoder->time_base;
  checked(avcodec_parameters_from_context(track.stream->codecpar, track.encoder.get()));
}

void Mp4Recorder::add(const cv::Mat& frame, double time) {
  add_sound_until(time);
  AVFrame& target = *picture_.frame;
  checked(av_frame_make_writable(&target));
  const std::array<const std::uint8_t*, 4> planes{frame.data};
  const std::array<int, 4> strides{static_cast<int>(frame.step[0])};
  checked(sws_scale(scaler_.get(), planes.data(), strides.data(), 0, frame.rows, target.data,
                    target.linesize));
  target.pts = std::max<std::int64_t>(std::llround(time * kTicks), target.pts + 1);
  encode(picture_, &target);
}

void Mp4Recorder::finish(double end, bool is_complete) {
  add_sound_until(is_complete ? INFINITY : end);
  encode(picture_, nullptr);
  write_held(picture_, std::llround(end * kTicks));
  if (sound_.encoder) {
    encode(sound_, nullptr);
    write_held(sound_, sound_.frame->pts);
  }
  checked(av_write_trailer(file_.get()));
  checked(avio_closep(&file_->pb));
}

void Mp4Recorder::add_sound_until(double time) {
  AVFrame& frame = *sound_.frame;
  while (sound_.encoder && static_cast<double>(frame.pts) < time * SoundReader::kRate) {
    checked(av_frame_make_writable(&frame));
    if (!reader_->read(frame)) return;
    encode(sound_, &frame);
    frame.pts += frame.nb_samples;
  }
}

// A null frame empties the encoder.
void Mp4Recorder::encode(Track& track, const AVFrame* frame) {
  checked(avcodec_send_frame(track.encoder.get(), frame));
  while (true) {
    Owned<AVPacket> packet = own(av_packet_alloc());
    const int status = avcodec_receive_packet(track.encoder.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    checked(status);
    write_held(track, packet->pts);
    track.held = std::move(packet);
  }
}

void Mp4Recorder::write_held(Track& track, std::int64_t end) {
  const Owned<AVPacket> packet = std::move(track.held);
  if (!packet) return;
  packet->duration = std::max<std::int64_t>(end - packet->pts, 1);
  packet->stream_index = track.stream->index;
  av_packet_rescale_ts(packet.get(), track.encoder->time_base, track.stream->time_base);
  checked(av_interleaved_write_frame(file_.get(), packet.get()));
}

}  // namespace facedir
