#pragma once

#include <memory>
#include <string>

#include "media/capture.hpp"
#include "system/input_stream.hpp"

namespace facedir {

struct SourceOptions {
  CameraMode camera;
  int every = 1;           // use every nth frame
  bool paced = false;      // play a file at its own speed
  bool colour = false;     // fill Frame::colour
  bool reconnect = false;  // a lost camera or live stream stalls until it is back
};

// Frames in order from a file or a pipe, or always the newest from a camera or a live stream.
class Source {
 public:
  enum class State { frame, stalled, damaged, ended };

  Source(std::string name, Capture::Info info) : name_(std::move(name)), info_(std::move(info)) {}
  virtual ~Source() = default;

  // Gives `stalled` if no frame has come for a moment, and `damaged` once for each damaged spot of
  // a file or a pipe. Throws, naming the source, if a camera or stream is lost or a file turns out
  // to be cut off.
  virtual State read(Frame& frame) = 0;

  // Seconds up to the end of the latest frame; for a live source, up to now.
  virtual double elapsed() const = 0;

  // For when `read` gives `damaged`.
  std::string damage_message() const;

  // As given, but without a URL's password.
  const std::string& name() const { return name_; }
  const Capture::Info& info() const { return info_; }

  // The file that it plays, if that can be opened again for its sound.
  virtual Path file() const { return {}; }

 private:
  std::string name_;
  Capture::Info info_;
};

enum class SourceKind { file, camera, stream };
SourceKind kind_of_source(const std::string& name);

// A camera number, a device path, a URL, a file, a named pipe, or `-` for standard input.
std::unique_ptr<Source> open_source(const std::string& name, const SourceOptions& options);

std::unique_ptr<Source> open_video_file(std::unique_ptr<InputStream> file,
                                        const SourceOptions& options);

}  // namespace facedir
