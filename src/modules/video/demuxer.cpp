#include "modules/video/demuxer.hpp"

#include <algorithm>
#include <span>

namespace facedir {
namespace {

// FFmpeg would also play a text file, or a playlist that names other files and hosts.
constexpr const char* kContainers =
    "mov,matroska,avi,mpeg,mpegts,mxf,asf,flv,live_flv,ogg,nut,ivf,dv,rm,wtv,gxf,dhav,yuv4mpegpipe,"
    "mpjpeg,mjpeg,h264,hevc,vvc,m4v,mpegvideo,h263,vc1,obu,av1,dirac,dnxhd,png_pipe,pgm_pipe,"
    "ppm_pipe,bmp_pipe";

// A demuxer that skips a damaged part says so only in the log.
thread_local bool has_complained = false;

void on_log(void* source, int level, const char* /*format*/, va_list /*values*/) {
  if (level > AV_LOG_ERROR || source == nullptr) return;
  if (*static_cast<const AVClass* const*>(source) == avformat_get_class()) has_complained = true;
}

[[maybe_unused]] const bool kIsListening = (av_log_set_callback(on_log), true);

}  // namespace

Demuxer::Demuxer(std::unique_ptr<InputStream> file)
    : file_(std::move(file)), is_open_ended_(!file_->size()) {
  constexpr int kBuffer = 1 << 16;
  reader_ = own(avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(kBuffer)), kBuffer, 0, this,
                                   read_bytes, nullptr, is_open_ended_ ? nullptr : seek_bytes));
  const AVInputFormat* format = probe();
  AVFormatContext* context = own(avformat_alloc_context()).release();
  context->pb = reader_.get();
  // AVI is then read by its index; otherwise lost frames would go unseen and shift all later times.
  if (!is_open_ended_) context->flags |= AVFMT_FLAG_SORT_DTS;
  context->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
    return AVERROR(EPERM);
  };
  const int status = avformat_open_input(&context, "", format, nullptr);
  context_.reset(context);
  if (file_failure_) std::rethrow_exception(file_failure_);
  if (status < 0) throw Error("it is damaged, or not a video");
  look_ahead();
}

Demuxer::Demuxer(const std::string& url) {
  AVFormatContext* context = own(avformat_alloc_context()).release();
  context->interrupt_callback = {[](void* self) -> int {
                                   return std::chrono::steady_clock::now() >
                                          static_cast<Demuxer*>(self)->deadline_;
                                 },
                                 this};
  av_opt_set(context, "protocol_blacklist", "file", 0);
  AVDictionary* options = nullptr;
  av_dict_set(&options, "rtsp_flags", "prefer_tcp", 0);  // which loses no packets
  renew_deadline();
  const int status = avformat_open_input(&context, url.c_str(), nullptr, &options);
  av_dict_free(&options);
  context_.reset(context);
  if (status == AVERROR_EXIT) throw Error("it does not answer");
  checked(status);
  const bool has_size = context->pb != nullptr && avio_size(context->pb) > 0 &&
                        std::string_view(context->iformat->name) != "hls";
  const auto has_length = [](const AVStream* stream) { return stream->duration > 0; };
  is_open_ended_ =
      !has_size && context->duration <= 0 &&
      std::ranges::none_of(std::span(context->streams, context->nb_streams), has_length);
  look_ahead();
}

const AVInputFormat* Demuxer::probe() {
  constexpr const char* kUnknown =
      "it is not a video, and not a picture in a format that facedir reads";
  const AVInputFormat* format = nullptr;
  // The name only helps with bare streams, which have no signature.
  for (const std::string& hint : {std::string(), "video" + file_->path().extension().string()}) {
    if (format == nullptr)
      av_probe_input_buffer2(reader_.get(), &format, hint.c_str(), nullptr, 0, 0);
  }
  if (file_failure_) std::rethrow_exception(file_failure_);
  if (format == nullptr) throw Error("{}", kUnknown);
  if (std::string_view(format->name) == "jpeg_pipe") return av_find_input_format("mjpeg");
  if (av_match_list(format->name, kContainers, ',') <= 0) {
    throw Error("{}; it looks like: {}", kUnknown,
                format->long_name != nullptr ? format->long_name : format->name);
  }
  return format;
}

void Demuxer::look_ahead() {
  if (is_open_ended_) return;
  renew_deadline();
  avformat_find_stream_info(context_.get(), nullptr);  // what it misses, the decoder finds
}

void Demuxer::renew_deadline() {
  constexpr std::chrono::seconds kSilence(10);  // after which a stream counts as gone
  deadline_ = std::chrono::steady_clock::now() + kSilence;
}

std::optional<double> Demuxer::origin() const {
  if (is_open_ended_ || context_->start_time == AV_NOPTS_VALUE) return std::nullopt;
  const double start = static_cast<double>(context_->start_time) / AV_TIME_BASE;
  const AVStream* video = main_stream(AVMEDIA_TYPE_VIDEO);
  if (video == nullptr || video->start_time == AV_NOPTS_VALUE) return start;
  // Encoders start the sound a moment early; a picture that really comes late keeps its time.
  const double first_frame = static_cast<double>(video->start_time) * av_q2d(video->time_base);
  return first_frame - start < 0.25 ? first_frame : start;
}

AVStream* Demuxer::main_stream(AVMediaType type) const {
  const auto fits = [&](const AVStream* stream) {
    return stream->codecpar->codec_type == type &&
           (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
  };
  const std::span streams(context_->streams, context_->nb_streams);
  const int best = av_find_best_stream(context_.get(), type, -1, -1, nullptr, 0);
  if (best >= 0 && fits(streams[best])) return streams[best];
  const auto first = std::ranges::find_if(streams, fits);
  return first == streams.end() ? nullptr : *first;
}

bool Demuxer::read(AVPacket& packet, bool& is_damaged) {
  constexpr int kMostFailures = 10'000;  // in a row; some demuxers never get past a fault
  av_packet_unref(&packet);
  renew_deadline();
  for (int failures = 0; failures < kMostFailures; ++failures) {
    has_complained = false;
    const int status = av_read_frame(context_.get(), &packet);
    if (file_failure_) std::rethrow_exception(file_failure_);
    is_damaged = is_damaged || has_complained;
    if (status >= 0) return true;
    if (status == AVERROR_EXIT || status == AVERROR(ETIMEDOUT)) throw Error("it has gone silent");
    const AVIOContext* bytes = context_->pb;
    if (bytes != nullptr && bytes->error != AVERROR_EOF) checked(bytes->error);
    if (status == AVERROR_EOF) return false;
    is_damaged = is_damaged || status != AVERROR(EAGAIN);
    if (bytes != nullptr && bytes->eof_reached != 0 && is_open_ended_) return false;
  }
  return false;
}

int Demuxer::read_bytes(void* self, std::uint8_t* bytes, int count) try {
  const std::size_t got =
      static_cast<Demuxer*>(self)->file_->read(reinterpret_cast<char*>(bytes), count);
  return got > 0 ? static_cast<int>(got) : AVERROR_EOF;
} catch (const std::exception&) {
  static_cast<Demuxer*>(self)->file_failure_ = std::current_exception();
  return AVERROR(EIO);
}

// FFmpeg turns relative seeks into absolute ones.
std::int64_t Demuxer::seek_bytes(void* self, std::int64_t offset, int from) {
  InputStream& file = *static_cast<Demuxer*>(self)->file_;
  if (from == AVSEEK_SIZE) return static_cast<std::int64_t>(*file.size());
  return from == SEEK_SET && file.seek(offset) ? offset : AVERROR(EINVAL);
}

double Timeline::place(std::int64_t timestamp, AVRational unit, double duration) {
  constexpr double kLongestPause = 3600;  // seconds; in a clock that may jump, more is a jump
  constexpr double kLeastStep = 1e-3;
  double time = expected_;
  if (timestamp != AV_NOPTS_VALUE) {
    const double stated = static_cast<double>(timestamp) * av_q2d(unit);
    if (!origin_) origin_ = stated;
    time = stated - *origin_;
    if (last_ && may_jump_ && (time <= *last_ || time > *last_ + kLongestPause)) {
      origin_ = stated - expected_;
      time = expected_;
    }
  }
  if (last_ && time <= *last_) time = *last_ + kLeastStep;
  last_ = time;
  expected_ = time + duration;
  return time;
}

}  // namespace facedir
