#include "media/source.hpp"

#include <unistd.h>

#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "media/file_source.hpp"
#include "media/live_source.hpp"
#include "media/video_files.hpp"
#include "modules/modules.hpp"

namespace facedir {
namespace {

bool is_camera_number(const std::string& name) {
  return !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
}

std::unique_ptr<Source> open_camera(const std::string& name, const SourceOptions& options) {
  const std::string device = is_camera_number(name) ? "/dev/video" + name : name;
  const std::string what =
      device == name ? "camera " + name : fmt::format("camera {} ({})", name, device);
  try {
    // OpenCV says only that it failed, so the system is asked why.
    if (access(device.c_str(), R_OK) != 0)
      throw Error("{}", std::generic_category().message(errno));
    const auto open = [device, mode = options.camera] {
      return camera_module().open(device, mode);
    };
    return make_live_source(name, what, open(), options, open);
  } catch (const Error& failure) {
    throw Error("cannot open {}: {}", what, failure.what());
  }
}

std::unique_ptr<Source> open_stream(const std::string& url, const SourceOptions& options) {
  const std::string name = without_password(url);
  try {
    const auto open = [url] { return video_module().open_url(url); };
    std::unique_ptr<Capture> capture = open();
    if (!capture->info().is_live) return make_file_source(name, {}, std::move(capture), options);
    return make_live_source(name, "the stream " + name, std::move(capture), options, open);
  } catch (const Error& failure) {
    throw Error("cannot open the stream {}: {}", name, failure.what());
  }
}

}  // namespace

std::string Source::damage_message() const {
  return fmt::format("{} is damaged near {:.2f} s; frames there are missing or marred", name(),
                     elapsed());
}

SourceKind kind_of_source(const std::string& name) {
  std::error_code ignored;
  const auto status = std::filesystem::status(name, ignored);
  if (is_camera_number(name) || is_character_file(status)) return SourceKind::camera;
  if (exists(status) || name.starts_with("file://")) return SourceKind::file;
  if (name.starts_with("/dev/")) return SourceKind::camera;
  return name.find("://") != std::string::npos ? SourceKind::stream : SourceKind::file;
}

std::unique_ptr<Source> open_video_file(std::unique_ptr<InputStream> file,
                                        const SourceOptions& options) {
  const Path path = file->path();
  const bool is_pipe = !file->size();
  const Path again = is_pipe ? Path() : (path == "-" ? "/dev/stdin" : path);
  std::unique_ptr<Capture> capture;
  try {
    if (file->peek(1).empty())
      throw Error("{}", is_pipe ? "nothing came through the pipe" : "the file is empty");
    const bool is_piped_mp4 = is_pipe && file->peek(8).ends_with("ftyp");
    try {
      capture = video_module().open_file(std::move(file));
    } catch (const Error&) {
      if (is_cut_off_video(again)) throw Error("the file is cut off");
      if (!is_piped_mp4 || stop_requested()) throw;
      throw Error("an MP4 file with its index at the end cannot come through a pipe");
    }
  } catch (const Error& failure) {
    throw Error("cannot read {}: {}", path.string(), failure.what());
  }
  if (!is_pipe) return make_file_source(path.string(), again, std::move(capture), options);
  SourceOptions unpaced = options;
  unpaced.paced = false;  // its writer sets the pace
  return with_stalls(make_file_source(path.string(), {}, std::move(capture), unpaced));
}

std::unique_ptr<Source> open_source(const std::string& name, const SourceOptions& options) {
  const SourceKind kind = kind_of_source(name);
  if (kind == SourceKind::camera) return open_camera(name, options);
  if (kind == SourceKind::stream) return open_stream(name, options);
  return open_video_file(
      std::make_unique<InputStream>(name.substr(name.starts_with("file://") ? 7 : 0)), options);
}

}  // namespace facedir
