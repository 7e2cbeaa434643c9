#include "cli/model_options.hpp"

#include <opencv2/core.hpp>

#include "cli/console.hpp"
#include "data/model_file.hpp"
#include "image/luma.hpp"
#include "media/picture.hpp"
#include "modules/modules.hpp"
#include "system/pool.hpp"

namespace facedir {
namespace {

// Throws unless `file` is a YuNet that this OpenCV can run.
OutsideFinder load_yunet(const Path& file) {
  if (!is_regular_file(file)) throw Error("there is no finder file {}", file.string());
  const auto finders =
      std::make_shared<Pool<BoxFinder>>([file] { return yunet_module().open(file); });
  OutsideFinder finder = [finders](const ImageView& picture, float min_face) {
    cv::Mat grey(picture.height, picture.width, CV_8U);
    for (int y = 0; y < grey.rows; ++y)
      make_grey(picture.row(y), picture.format, grey.cols, grey.ptr(y));
    return finders->borrow()->find(grey, min_face);
  };
  try {
    // The wrong edition fails only on use.
    finder(view_of(cv::Mat::zeros(120, 160, CV_8U)), 16);
  } catch (const cv::Exception&) {
    throw Error(
        "{} is not a YuNet file for OpenCV {}: 4.6 and 4.7 need the 2022mar edition, and "
        "later versions 2023mar",
        file.string(), CV_VERSION);
  }
  return finder;
}

}  // namespace

void ModelOptions::declare(Options& options) {
  options.value("model", "M", model, kModelHelp);
  declare_search(options);
}

void ModelOptions::declare_search(Options& options) {
  options.custom("limits", "SIDEWAYS,VERTICAL",
                 "the degrees at which straight ends (default: 24,18)",
                 [this](const std::string& text) {
                   const std::vector<std::string> parts = split(text, ',');
                   if (parts.size() != 2) throw Error("'{}' is not SIDEWAYS,VERTICAL", text);
                   const auto limit = [&](int index) {
                     return parse_value<float>(parts[index], {Limits::kLeast, Limits::kMost});
                   };
                   limits = {limit(0), limit(1)};
                 });
  options.value("finder", "FILE", finder, "find faces with this YuNet ONNX file instead");
  options.custom("min-face", "SHARE",
                 "the smallest face, as a share of the long side (default: 1/48; video: 1/24)",
                 [this](const std::string& text) {
                   min_face = text.starts_with("1/")
                                  ? 1 / parse_value<float>(text.substr(2), {1, 1000})
                                  : parse_value<float>(text, {0.001, 1});
                 });
}

std::unique_ptr<Recogniser> ModelOptions::load() const {
  Model loaded = load_model(model);
  if (loaded.kind == ModelKind::whole_frame && (!finder.empty() || min_face > 0)) {
    throw UsageError("{} looks at the whole frame, so --finder and --min-face do not apply", model);
  }
  if (limits && !loaded.gives_angles()) throw UsageError("--limits needs angles, as general gives");
  loaded.limits = limits.value_or(Limits{});
  return std::make_unique<Recogniser>(
      std::move(loaded),
      SearchOptions{min_face, finder.empty() ? OutsideFinder() : load_yunet(finder)});
}

void CameraOptions::declare(Options& options) {
  options.flag("no-window", no_window, "show no window");
  options.custom("size", "WxH", "ask the camera for this size, such as 640x480",
                 [this](const std::string& text) {
                   const std::vector<std::string> sides = split(text, 'x');
                   if (sides.size() != 2) throw Error("'{}' is not WIDTHxHEIGHT", text);
                   mode.size = {parse_value<int>(sides[0], {1, 16384}),
                                parse_value<int>(sides[1], {1, 16384})};
                 });
  options.custom("fps", "N", "ask the camera for this many frames a second",
                 [this](const std::string& text) {
                   mode.rate = parse_value<double>(text, {1, 1000});
                 });
  options.flag("mjpg", mode.mjpg, "ask the camera for MJPG, which many need for higher rates");
}

bool CameraOptions::wants_window() const {
  if (no_window) return false;
  if (desktop_module().has_display()) return true;
  say("there is no display, so carrying on without a window");
  return false;
}

std::unique_ptr<Source> CameraOptions::open(const std::string& name, SourceOptions options) const {
  options.camera = mode;
  std::unique_ptr<Source> source = open_source(name, options);
  if (source->info().is_live) say(fmt::format("{}: {}", source->name(), source->info().mode));
  return source;
}

}  // namespace facedir
