#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "image/geometry.hpp"
#include "live/input_device.hpp"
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
  std::string (*encode)(const cv::Mat& pixels, const std::string& extension, int quality) = nullptr;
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

// A small window above all others, which never takes the focus and lets clicks through.
class Overlay {
 public:
  virtual ~Overlay() = default;

  // BGRA, or empty to keep the last. It sits in a corner, away from `pointer` (0 to 1 across the
  // screen), or else in the middle.
  virtual void show(const cv::Mat& picture, bool is_centred, std::optional<Point> pointer) = 0;
};

// These throw an Error with the cause. `chords` are all that will be pressed, and throw UsageError
// if they cannot be.
struct DesktopModule {
  bool (*has_display)();
  bool (*is_wayland)();
  std::unique_ptr<InputDevice> (*open_xtest)(const std::vector<std::string>& chords);
  std::unique_ptr<InputDevice> (*open_uinput)(const std::vector<std::string>& chords);
  std::unique_ptr<Overlay> (*open_overlay)();
  void (*ring_bell)();
};

struct SoundModule {
  // Mono, on the default device. Returns once it has been heard, or false if it cannot be.
  bool (*play)(const std::vector<std::int16_t>& samples, unsigned rate);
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
inline const DesktopModule& desktop_module() { return module_table<DesktopModule>("desktop"); }
inline const SoundModule& sound_module() { return module_table<SoundModule>("sound"); }
inline const YunetModule& yunet_module() { return module_table<YunetModule>("yunet"); }
inline const OnnxModule& onnx_module() { return module_table<OnnxModule>("onnx"); }

}  // namespace facedir

#define FACEDIR_MODULE extern "C" [[gnu::visibility("default")]] const
