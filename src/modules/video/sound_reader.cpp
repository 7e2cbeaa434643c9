#include "modules/video/sound_reader.hpp"

#include <cmath>
#include <utility>

namespace facedir {

SoundReader::SoundReader(std::unique_ptr<InputStream> file)
    : demuxer_(std::move(file)),
      timeline_(demuxer_),
      stream_(demuxer_.main_stream(AVMEDIA_TYPE_AUDIO)) {
  if (stream_ == nullptr || avcodec_find_decoder(stream_->codecpar->codec_id) == nullptr) return;
  decoder_ = decoder_of(*stream_);
  if (avcodec_open2(decoder_.get(), nullptr, nullptr) < 0) decoder_.reset();
}

bool SoundReader::read(AVFrame& frame) {
  while (!has_ended_ && decoded_until_ < position_ + frame.nb_samples) decode_packet();
  if (position_ >= decoded_until_) return false;
  for (int index = 0; index < frame.nb_samples; ++index, ++position_) {
    while (!pieces_.empty() &&
           pieces_.front().start + std::ssize(pieces_.front().samples) <= position_) {
      pieces_.pop_front();
    }
    std::array<float, 2> sample{};
    if (!pieces_.empty() && pieces_.front().start <= position_) {
      sample = pieces_.front().samples[position_ - pieces_.front().start];
    }
    for (const int side : {0, 1}) {  // damage can decode to anything, which the encoder refuses
      reinterpret_cast<float*>(frame.data[side])[index] =
          std::fmin(std::fmax(sample.at(side), -1.0F), 1.0F);
    }
  }
  return true;
}

// A packet that cannot be decoded leaves a gap.
void SoundReader::decode_packet() {
  const Owned<AVPacket> packet = own(av_packet_alloc());
  const Owned<AVFrame> decoded = own(av_frame_alloc());
  bool is_damaged = false;
  has_ended_ = !demuxer_.read(*packet, is_damaged);
  if (!has_ended_ && (packet->stream_index != stream_->index || packet->size == 0)) return;
  avcodec_send_packet(decoder_.get(), has_ended_ ? nullptr : packet.get());
  while (avcodec_receive_frame(decoder_.get(), decoded.get()) >= 0) add_piece(*decoded);
}

void SoundReader::add_piece(const AVFrame& decoded) {
  const std::array kind{decoded.format, decoded.sample_rate, decoded.ch_layout.nb_channels};
  if (std::exchange(resampled_kind_, kind) != kind) {
    AVChannelLayout stereo{};
    av_channel_layout_default(&stereo, 2);
    SwrContext* resampler = nullptr;
    checked(swr_alloc_set_opts2(&resampler, &stereo, AV_SAMPLE_FMT_FLT, kRate,
                                const_cast<AVChannelLayout*>(&decoded.ch_layout),
                                static_cast<AVSampleFormat>(decoded.format), decoded.sample_rate, 0,
                                nullptr));
    resampler_.reset(resampler);
    checked(swr_init(resampler));
  }
  const double time = timeline_.place(decoded.best_effort_timestamp, stream_->time_base,
                                      1.0 * decoded.nb_samples / decoded.sample_rate);
  Piece& piece = pieces_.emplace_back(Piece{std::llround(time * kRate)});
  // Timestamps are rounded, and a break would click.
  if (std::abs(piece.start - decoded_until_) < kRate / 25 && decoded_until_ > 0)
    piece.start = decoded_until_;
  piece.samples.resize(checked(swr_get_out_samples(resampler_.get(), decoded.nb_samples)));
  auto* target = reinterpret_cast<std::uint8_t*>(piece.samples.data());
  piece.samples.resize(checked(
      swr_convert(resampler_.get(), &target, static_cast<int>(piece.samples.size()),
                  const_cast<const std::uint8_t**>(decoded.extended_data), decoded.nb_samples)));
  decoded_until_ = piece.start + std::ssize(piece.samples);
}

}  // namespace facedir
