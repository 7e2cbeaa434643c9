#include "video/load_module.hpp"

#include <dlfcn.h>

#include "base/error.hpp"
#include "base/pool.hpp"

namespace facedir {
namespace {

template <typename Table>
const Table& load_table(const std::string& name) {
  const Path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::string file = name + "_module.so";
  const Path built = folder / "modules" / file;
  const Path path = exists(built) ? built : folder / FACEDIR_INSTALLED_MODULES / file;
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* table = library != nullptr ? dlsym(library, "facedir_module") : nullptr;
  if (table == nullptr) throw Error("cannot load the {} module: {}", name, dlerror());
  return *static_cast<const Table*>(table);
}

}  // namespace

const VideoModule& video_module() {
  static const auto& table = load_table<VideoModule>("video");
  return table;
}

const WindowModule& window_module() {
  static const auto& table = load_table<WindowModule>("window");
  return table;
}

const OnnxModule& onnx_module() { return load_table<OnnxModule>("onnx"); }

OutsideFinder load_yunet(const Path& file) {
  if (!is_regular_file(file)) throw Error("there is no finder file {}", file.string());
  const auto open = load_table<YunetModule>("yunet").open;
  const auto finders = std::make_shared<Pool<BoxFinder>>([open, file] { return open(file); });
  OutsideFinder finder = [finders](const cv::Mat& grey, float min_face) {
    return finders->borrow()->find(grey, min_face);
  };
  try {
    finder(cv::Mat::zeros(120, 160, CV_8U), kSmallestFace);  // the wrong edition fails only on use
  } catch (const cv::Exception&) {
    throw Error(
        "{} is not a YuNet file for OpenCV {}: 4.6 and 4.7 need the 2022mar edition, and "
        "later versions 2023mar",
        file.string(), CV_VERSION);
  }
  return finder;
}

}  // namespace facedir
