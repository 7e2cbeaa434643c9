#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "image/geometry.hpp"
#include "system/files.hpp"
#include "system/module.hpp"

// OpenCV's video, window and DNN libraries take longer to load than most commands take to run.
// Each is therefore used by one shared object in this folder, which is loaded when first asked for
// and exports the table of functions that is declared here.

namespace facedir {

struct Model;

struct CameraMode {
  cv::Size size;  // empty and 0 leave the choice to the camera
  double rate = 0;
  bool mjpg = false;
};

// Frames from a file, a camera or a stream.
class Capture {
 public:
  enum class Kind { file, camera, stream };
  struct Info {
    bool is_live = false;
    std::string mode;         // "640x480, 30 frames/s, MJPG"
    double rate = 0;          // frames a second, nominal
    std::int64_t frames = 0;  // an estimate; 0 if unknown
  };

  virtual ~Capture() = default;
  virtual Info info() = 0;

  // Moves to the next frame, and returns its time in the stream, in seconds; nothing at the end.
  virtual std::optional<double> advance() = 0;

  // That frame, upright, as BGR.
  virtual void retrieve(cv::Mat& pixels) = 0;
};

class Recorder {
 public:
  virtual ~Recorder() = default;
  virtual void add(const cv::Mat& frame) = 0;

  // Returns whether the file is whole.
  virtual bool finish() = 0;
};

struct VideoModule {
  // Null on failure.
  std::unique_ptr<Capture> (*open)(Capture::Kind kind, const std::string& name, CameraMode mode);
  std::unique_ptr<Recorder> (*record)(const Path& file, cv::Size size, double rate);
};

struct WindowModule {
  // Returns the key that was pressed, 0 for none, or Escape if the window was closed.
  int (*show)(const cv::Mat& picture);
  void (*close)();
};

class BoxFinder {
 public:
  virtual ~BoxFinder() = default;
  virtual std::vector<Box> find(const cv::Mat& grey, float min_face) = 0;
};

struct YunetModule {
  std::unique_ptr<BoxFinder> (*open)(const Path& file);
};

struct OnnxModule {
  // The bytes of an ONNX file with the model's main network.
  std::string (*convert)(const Model& model);
};

template <typename Table>
const Table& module_table(const char* name) {
  static const auto& table = *static_cast<const Table*>(load_module(name));
  return table;
}

inline const VideoModule& video_module() { return module_table<VideoModule>("video"); }
inline const WindowModule& window_module() { return module_table<WindowModule>("window"); }
inline const YunetModule& yunet_module() { return module_table<YunetModule>("yunet"); }
inline const OnnxModule& onnx_module() { return module_table<OnnxModule>("onnx"); }

}  // namespace facedir

#define FACEDIR_MODULE extern "C" [[gnu::visibility("default")]] const
