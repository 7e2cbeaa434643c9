#include "cli/output_folders.hpp"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "cli/inputs.hpp"
#include "data/output_kinds.hpp"
#include "media/picture.hpp"
#include "report/overlay.hpp"

namespace facedir {
namespace {

// A JPEG has its comment near its start, and an MP4 file at its end.
bool is_annotation(const Path& path) {
  constexpr std::size_t kNear = 4096;
  if (first_bytes(path, kNear).find(kAnnotationMark) != std::string::npos) return true;
  if (lower_extension(path) != ".mp4") return false;
  InputStream file(path);
  file.seek(std::max<std::uint64_t>(file.size().value_or(0), kNear) - kNear);
  return file.peek(kNear).find(kAnnotationMark) != std::string_view::npos;
}

// As a comment after the JFIF segment, which must come first.
std::string with_mark(std::string jpeg) {
  const std::string mark = kAnnotationMark;
  const std::size_t after_jfif = 4 + static_cast<uchar>(jpeg.at(5));
  return jpeg.insert(after_jfif,
                     std::string{'\xff', '\xfe', 0, static_cast<char>(mark.size() + 2)} + mark);
}

}  // namespace

Path coded_name(const Path& source, const std::string& extension) {
  constexpr std::size_t kLongestStem = 200;
  const std::string stem = source == "-" ? "stdin" : source.stem().string().substr(0, kLongestStem);
  return fmt::format("{}-{:08x}{}", stem, checksum(weakly_canonical(absolute(source)).string()),
                     extension);
}

Path annotation_path(const Path& folder, const Path& source, const std::string& extension) {
  if (source != "-" && same_file(folder, absolute(source).parent_path())) {
    throw Error("not annotating {} into its own folder: give --annotate another", source.string());
  }
  return folder / coded_name(source, extension);
}

void save_annotated_picture(const Path& folder, std::string_view bytes, const Result& result) {
  const Path path = annotation_path(folder, result.source,
                                    result.place ? fmt::format("-{}.jpg", *result.place) : ".jpg");
  require_replaceable(path, OutputKind::jpeg);
  cv::Mat picture = decode_picture(bytes, result.source, {.colour = true}).pixels;
  const int zoom = std::max(400 / std::max(picture.cols, picture.rows), 1);  // room for a label
  if (zoom > 1) cv::resize(picture, picture, {}, zoom, zoom);
  draw_faces(picture, result.faces,
             {.scale = static_cast<float>(zoom), .with_ids = result.faces.size() > 1});
  write_file(path, with_mark(encode_picture(picture, ".jpg")));
}

void require_nothing_hidden(const std::vector<std::string>& arguments,
                            const std::vector<Path>& outputs, const SortedFolder* sorted) {
  if (std::ranges::all_of(outputs, [](const Path& folder) { return is_empty(folder); })) return;
  Inputs inputs(arguments, outputs);
  while (inputs.next()) continue;
  std::map<Path, Path> unknown;  // by a link's target, or a file's stem
  for (const Path& folder : inputs.passed_over()) {
    for (FolderWalk walk(folder); const auto path = walk.next();) {
      if (!exists(*path) || !is_input_file(*path)) continue;
      if (sorted != nullptr && sorted->has_made(*path)) continue;
      if (!is_symlink(*path) && is_annotation(*path)) continue;
      unknown[is_symlink(*path) ? canonical(*path) : path->stem()] = *path;
    }
  }
  // A link to an input hides nothing. Version 1.0 left no marks, but named its copies as now.
  for (Inputs again(arguments, outputs); !unknown.empty();) {
    const std::optional<InputFile> input = again.next();
    if (!input) {
      throw UsageError(
          "{} is among the inputs, and facedir did not write it; results need a folder of their "
          "own",
          unknown.begin()->second.string());
    }
    unknown.erase(coded_name(input->path, ""));
    unknown.erase(weakly_canonical(absolute(input->path)));
  }
}

}  // namespace facedir
