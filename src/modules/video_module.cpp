#include <fmt/format.h>

#include <opencv2/core.hpp>
#include <opencv2/videoio.hpp>
#include <set>
#include <utility>

extern "C" {
#include <libavformat/avformat.h>
}

#include "modules/modules.hpp"

namespace facedir {
namespace {

constexpr int kTimeout = 10'000;  // milliseconds of silence after which a stream counts as gone

// With the prefix, no file name can be taken for a network address.
std::string file_address(const Path& file) { return "file:" + absolute(file).string(); }

// The times of a file's last frames, in seconds, from its packets.
std::set<double> last_frame_times(const std::string& address) {
  std::set<double> times;
  AVFormatContext* file = nullptr;
  if (avformat_open_input(&file, address.c_str(), nullptr, nullptr) < 0) return times;
  avformat_find_stream_info(file, nullptr);
  const int index = av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  AVPacket* packet = av_packet_alloc();
  for (; av_read_frame(file, packet) >= 0; av_packet_unref(packet)) {
    if (packet->stream_index != index || packet->pts == AV_NOPTS_VALUE) continue;
    const AVStream& stream = *file->streams[index];
    const std::int64_t start = stream.start_time == AV_NOPTS_VALUE ? 0 : stream.start_time;
    times.insert(static_cast<double>(packet->pts - start) * av_q2d(stream.time_base));
    if (times.size() > 256) times.erase(times.begin());
  }
  av_packet_free(&packet);
  avformat_close_input(&file);
  return times;
}

class OpenCvCapture : public Capture {
 public:
  bool open(Kind kind, const std::string& name, CameraMode mode) {
    kind_ = kind;
    address_ = kind == Kind::file ? file_address(name) : name;
    if (kind == Kind::camera) return open_camera(mode);
    if (!capture_.open(
            address_, cv::CAP_FFMPEG,
            {cv::CAP_PROP_OPEN_TIMEOUT_MSEC, kTimeout, cv::CAP_PROP_READ_TIMEOUT_MSEC, kTimeout})) {
      return false;
    }
    if constexpr (CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR == 6) {
      // This version turns a phone's video the wrong way: its tag counts counter-clockwise.
      capture_.set(cv::CAP_PROP_ORIENTATION_AUTO, 0);
      quarter_turns_ = (cvRound(capture_.get(cv::CAP_PROP_ORIENTATION_META) / 90) % 4 + 4) % 4;
    }
    return true;
  }

  Info info() override {
    const double frames = capture_.get(cv::CAP_PROP_FRAME_COUNT);  // can be negative, or absurd
    const bool has_end = frames > 0 && frames < 1e9;
    const auto code =
        static_cast<std::uint32_t>(static_cast<std::int64_t>(capture_.get(cv::CAP_PROP_FOURCC)));
    std::string mode = fmt::format("{}x{}", capture_.get(cv::CAP_PROP_FRAME_WIDTH),
                                   capture_.get(cv::CAP_PROP_FRAME_HEIGHT));
    if (kind_ == Kind::camera) {
      mode += fmt::format(", {:g} frames/s, {}", capture_.get(cv::CAP_PROP_FPS),
                          std::string_view(reinterpret_cast<const char*>(&code), sizeof code));
    }
    return {kind_ == Kind::camera || (kind_ == Kind::stream && !has_end), mode, rate(),
            has_end ? static_cast<std::int64_t>(frames) : 0};
  }

  std::optional<double> advance() override {
    if (!capture_.grab()) return std::nullopt;
    double time = capture_.get(cv::CAP_PROP_POS_MSEC) / 1000;
    if (!last_time_ && !(time >= 0 && time < 1e7)) time = 0;
    if (last_time_ && !(time > *last_time_ && time < *last_time_ + 1e6))
      time = time_after(*last_time_);
    return last_time_ = time;
  }

  void retrieve(cv::Mat& pixels) override {
    constexpr std::array kTurns{cv::ROTATE_90_COUNTERCLOCKWISE, cv::ROTATE_180,
                                cv::ROTATE_90_CLOCKWISE};
    capture_.retrieve(quarter_turns_ == 0 ? pixels : sideways_);
    if (quarter_turns_ > 0) cv::rotate(sideways_, pixels, kTurns.at(quarter_turns_ - 1));
  }

 private:
  bool open_camera(CameraMode mode) {
    if (!capture_.open(address_, cv::CAP_V4L2)) return false;
    if (mode.mjpg) capture_.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    if (!mode.size.empty()) {
      capture_.set(cv::CAP_PROP_FRAME_WIDTH, mode.size.width);
      capture_.set(cv::CAP_PROP_FRAME_HEIGHT, mode.size.height);
    }
    if (mode.rate > 0) capture_.set(cv::CAP_PROP_FPS, mode.rate);
    return true;
  }

  double rate() const {
    const double stated = capture_.get(cv::CAP_PROP_FPS);
    return stated > 0.01 && stated <= 1000 ? stated : 25;
  }

  // OpenCV gives time 0 to the frames that leave the decoder after the last packet has gone in.
  double time_after(double time) {
    constexpr double kSameFrame = 1e-4;
    if (!last_times_)
      last_times_ = kind_ == Kind::file ? last_frame_times(address_) : std::set<double>();
    const auto next = last_times_->upper_bound(time + kSameFrame);
    return next != last_times_->begin() && next != last_times_->end() ? *next : time + 1 / rate();
  }

  cv::VideoCapture capture_;
  Kind kind_ = Kind::file;
  std::string address_;
  int quarter_turns_ = 0;
  cv::Mat sideways_;
  std::optional<double> last_time_;
  std::optional<std::set<double>> last_times_;
};

class OpenCvRecorder : public Recorder {
 public:
  bool open(const Path& file, cv::Size size, double rate) {
    address_ = file_address(file);
    return writer_.open(address_, cv::CAP_FFMPEG, cv::VideoWriter::fourcc('a', 'v', 'c', '1'), rate,
                        size);
  }

  void add(const cv::Mat& frame) override {
    writer_.write(frame);
    ++frames_;
  }

  // The writer reports no failure, such as a full disk, so the file is read back.
  bool finish() override {
    writer_.release();
    return cv::VideoCapture(address_, cv::CAP_FFMPEG).get(cv::CAP_PROP_FRAME_COUNT) == frames_;
  }

 private:
  cv::VideoWriter writer_;
  std::string address_;
  int frames_ = 0;
};

template <typename Interface, typename Implementation, typename... Arguments>
std::unique_ptr<Interface> opened(Arguments... arguments) {
  auto result = std::make_unique<Implementation>();
  return result->open(arguments...) ? std::move(result) : nullptr;
}

}  // namespace

FACEDIR_MODULE VideoModule facedir_module{
    opened<Capture, OpenCvCapture, Capture::Kind, const std::string&, CameraMode>,
    opened<Recorder, OpenCvRecorder, const Path&, cv::Size, double>};

}  // namespace facedir
