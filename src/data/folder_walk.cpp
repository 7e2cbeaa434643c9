#include "data/folder_walk.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "media/picture_formats.hpp"

namespace facedir {

FolderWalk::FolderWalk(const Path& root, std::vector<Path> except) : except_(std::move(except)) {
  if (!enter(root)) throw Error("cannot list the folder {}", root.string());
}

bool FolderWalk::enter(const Path& folder) {
  std::error_code failure;
  Level level{folder, {}};
  for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
    std::string name = entry.path().filename().string();
    if (is_hidden(name)) {
      ++hidden_;
    } else {
      level.names.push_back(std::move(name));
    }
  }
  std::sort(level.names.rbegin(), level.names.rend());
  levels_.push_back(std::move(level));
  return !failure;
}

std::optional<Path> FolderWalk::next() {
  while (!levels_.empty()) {
    Level& level = levels_.back();
    if (level.names.empty()) {
      levels_.pop_back();
      continue;
    }
    Path path = level.folder / level.names.back();
    level.names.pop_back();
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    if (is_other(status)) continue;  // reading a pipe or a device might never end
    if (!is_directory(status)) return path;
    const auto is_this = [&](const Path& folder) { return same_file(folder, path); };
    if (std::ranges::any_of(levels_, is_this, &Level::folder)) continue;
    if (std::ranges::any_of(except_, is_this)) {
      passed_over_.push_back(path);
    } else if (!enter(path)) {
      return path;
    }
  }
  return std::nullopt;
}

std::vector<Path> pictures_below(const Path& folder) {
  std::vector<Path> pictures;
  for (FolderWalk walk(folder); const auto path = walk.next();) {
    if (is_picture_file(*path)) pictures.push_back(*path);
  }
  if (pictures.empty()) throw Error("there are no pictures in {}", folder.string());
  return pictures;
}

}  // namespace facedir
