#include "media/source.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "media/live_source.hpp"
#include "media/video_files.hpp"

namespace facedir {
namespace {

class FileSource : public Source {
 public:
  FileSource(const std::string& name, std::unique_ptr<Capture> capture,
             const SourceOptions& options)
      : Source(name, capture->info()), capture_(std::move(capture)), options_(options) {}

  State read(Frame& frame) override {
    while (const auto time = capture_->advance()) {
      interval_ = frames_ > 0 ? *time - time_ : 1 / info().rate;
      time_ = *time;
      if (frames_++ % options_.every != 0) continue;
      capture_->retrieve(frame.pixels);
      if (frame.pixels.empty()) throw Error("cannot decode frame {} of {}", frames_ - 1, name());
      frame.moment = {frames_ - 1, time_};
      if (options_.paced) wait_for_frame_time();
      return State::frame;
    }
    if (is_cut_off_video(name())) throw Error("{} is cut off after {} frames", name(), frames_);
    if (frames_ == 0) throw Error("cannot read {}: it has no frame that can be decoded", name());
    return State::ended;
  }

  double elapsed() const override { return time_ + interval_; }

 private:
  using Seconds = std::chrono::duration<double>;

  // After a delay it plays on from where it is, and a long gap in the file is cut short.
  void wait_for_frame_time() {
    const Seconds now = std::chrono::steady_clock::now().time_since_epoch();
    due_ = std::max(due_ + Seconds(std::min(interval_ * options_.every, 1.0)), now);
    std::this_thread::sleep_for(due_ - now);
  }

  std::unique_ptr<Capture> capture_;
  SourceOptions options_;
  std::int64_t frames_ = 0;
  double time_ = 0;
  double interval_ = 0;
  Seconds due_{};
};

bool is_camera_number(const std::string& name) {
  return !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
}

std::string without_password(std::string url) {
  const std::size_t host = url.find("://") + 3;
  const std::size_t at = url.rfind('@', url.find('/', host));
  if (at != std::string::npos && at > host) url.erase(host, at + 1 - host);
  return url;
}

// OpenCV says only that it failed, so the system is asked why.
void require_readable(const std::string& path, const std::string& what) {
  if (access(path.c_str(), R_OK) != 0) {
    throw Error("cannot open {}: {}", what, std::generic_category().message(errno));
  }
}

std::unique_ptr<Source> open_camera(const std::string& name, const SourceOptions& options) {
  const std::string device = is_camera_number(name) ? "/dev/video" + name : name;
  const std::string what =
      device == name ? "camera " + name : fmt::format("camera {} ({})", name, device);
  require_readable(device, what);
  auto capture = video_module().open(Capture::Kind::camera, device, options.camera);
  if (!capture) throw Error("cannot open {}: it is busy, or not a camera", what);
  return make_live_source(name, what, std::move(capture), options.every);
}

std::unique_ptr<Source> open_stream(const std::string& url, const SourceOptions& options) {
  const std::string name = without_password(url);
  auto capture = video_module().open(Capture::Kind::stream, url, {});
  if (!capture) throw Error("cannot open the stream {}", name);
  if (!capture->info().is_live)
    return std::make_unique<FileSource>(name, std::move(capture), options);
  return make_live_source(name, "the stream " + name, std::move(capture), options.every);
}

}  // namespace

Capture::Kind kind_of_source(const std::string& name) {
  std::error_code ignored;
  const auto status = std::filesystem::status(name, ignored);
  if (is_camera_number(name) || is_character_file(status)) return Capture::Kind::camera;
  if (exists(status)) return Capture::Kind::file;
  if (name.starts_with("/dev/")) return Capture::Kind::camera;
  return name.find("://") != std::string::npos ? Capture::Kind::stream : Capture::Kind::file;
}

std::unique_ptr<Source> open_video_file(const Path& path, const SourceOptions& options) {
  require_readable(path.string(), path.string());
  auto capture = video_module().open(Capture::Kind::file, path.string(), {});
  if (!capture) {
    throw Error("cannot read {}: {}", path.string(),
                is_cut_off_video(path) ? "the file is cut off" : "it is damaged, or not a video");
  }
  return std::make_unique<FileSource>(path.string(), std::move(capture), options);
}

std::unique_ptr<Source> open_source(const std::string& name, const SourceOptions& options) {
  const Capture::Kind kind = kind_of_source(name);
  if (kind == Capture::Kind::camera) return open_camera(name, options);
  return kind == Capture::Kind::stream ? open_stream(name, options)
                                       : open_video_file(name, options);
}

}  // namespace facedir
