#pragma once

#include <deque>
#include <vector>

#include "modules/video/demuxer.hpp"

namespace facedir {

// A file's sound as frames of stereo samples, of the size that an encoder wants.
class SoundReader {
 public:
  static constexpr int kRate = 48'000;  // samples a second

  explicit SoundReader(std::unique_ptr<InputStream> file);

  bool has_sound() const { return decoder_ != nullptr; }

  // Fills the two planes of floats of `frame` with the next samples of one unbroken run from time
  // 0, in which gaps are silent. Returns false after the end.
  bool read(AVFrame& frame);

 private:
  // Left and right of each sample, and the number of the first.
  struct Piece {
    std::int64_t start = 0;
    std::vector<std::array<float, 2>> samples;
  };

  void decode_packet();
  void add_piece(const AVFrame& decoded);

  Demuxer demuxer_;
  Timeline timeline_;
  AVStream* stream_;
  Owned<AVCodecContext> decoder_;
  Owned<SwrContext> resampler_;
  std::array<int, 3> resampled_kind_{};  // the sample format, rate and channels that it takes
  std::deque<Piece> pieces_;
  std::int64_t decoded_until_ = 0;
  std::int64_t position_ = 0;
  bool has_ended_ = false;
};

}  // namespace facedir
