#pragma once

#include <memory>
#include <string>

#include "modules/modules.hpp"

namespace facedir {

struct SourceOptions {
  CameraMode camera;
  int every = 1;       // use every nth frame
  bool paced = false;  // play a file at its own speed
};

struct Moment {
  std::int64_t frame = 0;
  double time = 0;  // seconds
};

struct Frame {
  cv::Mat pixels;  // BGR
  Moment moment;
};

// Frames in order from a file, or always the newest from a camera or a live stream.
class Source {
 public:
  enum class State { frame, stalled, ended };

  Source(std::string name, Capture::Info info) : name_(std::move(name)), info_(std::move(info)) {}
  virtual ~Source() = default;

  // Gives `stalled` if no frame has come for a moment. Throws, naming the source, if a camera or
  // stream is lost or a file turns out to be cut off.
  virtual State read(Frame& frame) = 0;

  // Seconds up to the end of the latest frame; for a live source, up to now.
  virtual double elapsed() const = 0;

  // As given, but without a URL's password.
  const std::string& name() const { return name_; }
  const Capture::Info& info() const { return info_; }

 private:
  std::string name_;
  Capture::Info info_;
};

// A camera number, a device path, a URL or a file.
std::unique_ptr<Source> open_source(const std::string& name, const SourceOptions& options);

// A file, whatever its name looks like.
std::unique_ptr<Source> open_video_file(const Path& path, const SourceOptions& options);

Capture::Kind kind_of_source(const std::string& name);

}  // namespace facedir
