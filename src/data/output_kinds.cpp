#include "data/output_kinds.hpp"

#include <array>

#include "base/error.hpp"
#include "media/picture_formats.hpp"

namespace facedir {
namespace {

bool is_of_kind(const Path& path, std::string_view start, OutputKind kind) {
  const auto has = [&](const char* text) { return start.find(text) != std::string_view::npos; };
  switch (kind) {
    case OutputKind::model:  // the name of the format follows a description of any length
      return start.find('{', 8) == 8 &&
             first_bytes(path, 8U << 20U).find("facedir model") != std::string::npos;
    case OutputKind::history:
      return start.starts_with("epoch,");
    case OutputKind::onnx:  // the fields for its version, and then for a name or the graph
      return start.starts_with('\x08') && start.find_first_of("\x12\x3a", 2) == 2;
    case OutputKind::png:
      return picture_format(start) == PictureFormat::png;
    case OutputKind::jpeg:
      return picture_format(start) == PictureFormat::jpeg;
    case OutputKind::video:
      return start.find("ftyp", 4) == 4 && !picture_format(start);
    case OutputKind::report:
      return has("<title>facedir");
    case OutputKind::plot:
      return start.starts_with("<svg");
    case OutputKind::calibration:
      return start.starts_with('{') && has("\"centre\"");
    case OutputKind::results:
      return start.starts_with("source,frame,time,face,") || start.starts_with("source,face,");
    case OutputKind::elan:
      return has(kUneditedElan);
  }
  return false;
}

}  // namespace

void require_replaceable(const Path& path, OutputKind kind) {
  constexpr std::array kNames{"a facedir model",
                              "a training history",
                              "an ONNX file",
                              "a PNG picture",
                              "a JPEG picture",
                              "an MP4 video",
                              "a facedir report",
                              "an SVG plot",
                              "a calibration",
                              "a table of facedir's results",
                              "an unedited ELAN file from facedir"};
  std::error_code missing;
  if (!is_regular_file(path, missing) || file_size(path) == 0) return;
  if (is_of_kind(path, first_bytes(path, 4096), kind)) return;
  throw Error("not replacing {}: it is not {}; delete it, or give another name", path.string(),
              kNames.at(static_cast<std::size_t>(kind)));
}

}  // namespace facedir
