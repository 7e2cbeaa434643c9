#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>

#include "base/error.hpp"

// Owners for FFmpeg's objects, and its errors as exceptions.

namespace facedir {

struct FreeWithFfmpeg {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
  void operator()(AVIOContext* reader) const {
    av_freep(&reader->buffer);
    avio_context_free(&reader);
  }
  void operator()(AVFormatContext* file) const {
    if (file->oformat == nullptr) return avformat_close_input(&file);
    avio_closep(&file->pb);
    avformat_free_context(file);
  }
};

template <typename Object>
using Owned = std::unique_ptr<Object, FreeWithFfmpeg>;

template <typename Object>
Owned<Object> own(Object* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Owned<Object>(allocated);
}

inline std::string reason_for(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

inline int checked(int status) {
  if (status < 0) throw Error("{}", reason_for(status));
  return status;
}

// Not yet opened, so that the caller can set more.
inline Owned<AVCodecContext> decoder_of(const AVStream& stream) {
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec* codec = avcodec_find_decoder(id);
  if (codec == nullptr)
    throw Error("FFmpeg has no decoder for its codec, {}", avcodec_get_name(id));
  Owned<AVCodecContext> decoder = own(avcodec_alloc_context3(codec));
  checked(avcodec_parameters_to_context(decoder.get(), stream.codecpar));
  decoder->pkt_timebase = stream.time_base;
  return decoder;
}

}  // namespace facedir
