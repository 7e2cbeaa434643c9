#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace facedir {

inline bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX";
}

// The files below a folder, sorted, one at a time. Links are followed, but never in a loop.
class FolderWalk {
 public:
  // `except` is a folder or two not to enter, such as where the results are going.
  explicit FolderWalk(const Path& root, std::vector<Path> except = {});

  // Hidden files and folders, such as .DS_Store, are only counted. A folder that cannot be listed
  // is returned like a file, so that reading it reports the cause.
  std::optional<Path> next();

  int hidden() const { return hidden_; }

  // Those of `except` that it has come to so far.
  const std::vector<Path>& passed_over() const { return passed_over_; }

 private:
  struct Level {
    Path folder;
    std::vector<std::string> names;  // those still to come, last first
  };

  bool enter(const Path& folder);

  std::vector<Level> levels_;
  std::vector<Path> except_;
  std::vector<Path> passed_over_;
  int hidden_ = 0;
};

// The pictures below a folder. Throws if there are none.
std::vector<Path> pictures_below(const Path& folder);

}  // namespace facedir
