#include "cli/output_folders.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "media/picture.hpp"
#include "report/overlay.hpp"

namespace facedir {
namespace {

Path coded_name(const Path& source, const std::string& extension) {
  constexpr std::size_t kLongestStem = 200;
  const std::string stem = source == "-" ? "stdin" : source.stem().string().substr(0, kLongestStem);
  return fmt::format("{}-{:08x}{}", stem, checksum(weakly_canonical(absolute(source)).string()),
                     extension);
}

// A class's name comes from a model file, and must not lead out of the folder.
std::string as_folder_name(std::string name) {
  std::ranges::replace(name, '/', '_');
  return name.empty() || name.starts_with('.') ? '_' + name : name;
}

}  // namespace

Path annotation_path(const Path& folder, const Path& source, const std::string& extension) {
  if (source != "-" && same_file(folder, absolute(source).parent_path())) {
    throw Error("not annotating {} into its own folder: give --annotate another", source.string());
  }
  return folder / coded_name(source, extension);
}

void save_annotated_picture(const Path& folder, std::string_view bytes, const Result& result) {
  const Path path = annotation_path(folder, result.source, ".jpg");
  cv::Mat picture = decode_picture(bytes, result.source, {.colour = true}).pixels;
  const int zoom = std::max(400 / std::max(picture.cols, picture.rows), 1);  // room for a label
  if (zoom > 1) cv::resize(picture, picture, {}, zoom, zoom);
  draw_faces(picture, result.faces, {static_cast<float>(zoom)});
  write_file(path, encode_picture(picture, ".jpg"));
}

void sort_into(const Path& folder, const Result& result, std::vector<std::string> classes) {
  const Path source = result.source;
  const Path target = canonical(source);
  const std::string category = category_of(result);
  const std::array names{source.filename(), coded_name(source, source.extension().string())};
  const auto is_our_link = [&](const Path& link) {
    return is_symlink(link) && read_symlink(link) == target;
  };
  classes.insert(classes.end(), {"uncertain", "no_face"});
  for (const std::string& other : classes) {
    for (const Path& name : names) {
      const Path link = folder / as_folder_name(other) / name;
      if (other != category && is_our_link(link)) remove(link);
    }
  }
  const Path home = folder / as_folder_name(category);
  make_folder(home);
  if (same_file(home / names[0], target) || same_file(home / names[1], target)) return;
  const bool is_name_taken = exists(symlink_status(home / names[0]));
  create_symlink(target, home / names.at(is_name_taken ? 1 : 0));
}

}  // namespace facedir
