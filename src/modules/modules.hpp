#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "image/geometry.hpp"
#include "media/capture.hpp"
#include "media/decoder.hpp"
#include "system/files.hpp"
#include "system/input_stream.hpp"
#include "system/module.hpp"

// FFmpeg, the rarer picture codecs and most of OpenCV take longer to load than most commands take
// to run. Each is therefore used by one shared object in this folder, which is loaded when first
// asked for and exports a table of functions that is declared here.

namespace facedir {

struct Model;

struct PictureModule {
  PictureDecoder decode;
  std::string (*encode)(const cv::Mat& pixels, const std::string& extension) = nullptr;
};

// These throw an Error with the cause, to which the caller adds the name.
struct VideoModule {
  std::unique_ptr<Capture> (*open_file)(std::unique_ptr<InputStream> file);
  std::unique_ptr<Capture> (*open_url)(const std::string& url);
  // An MP4 file. `sound` is the file that the frames come from, or null.
  std::unique_ptr<Recorder> (*record)(const Path& file, cv::Size size, double rate,
                                      std::unique_ptr<InputStream> sound);
};

struct CameraModule {
  std::unique_ptr<Capture> (*open)(const std::string& device, CameraMode mode);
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
  return *static_cast<const Table*>(load_module(name));
}

inline const VideoModule& video_module() { return module_table<VideoModule>("video"); }
inline const CameraModule& camera_module() { return module_table<CameraModule>("camera"); }
inline const WindowModule& window_module() { return module_table<WindowModule>("window"); }
inline const YunetModule& yunet_module() { return module_table<YunetModule>("yunet"); }
inline const OnnxModule& onnx_module() { return module_table<OnnxModule>("onnx"); }

}  // namespace facedir

#define FACEDIR_MODULE extern "C" [[gnu::visibility("default")]] const
