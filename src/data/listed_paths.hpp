#pragma once

#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "system/files.hpp"

namespace facedir {

// Finds the files that a list or table names, though it was written on another machine: with
// backslashes, other letter case, or absolute paths to CMU pictures that now sit beside it. It
// never takes another file of the same name for a missing one.
class PathFinder {
 public:
  explicit PathFinder(const Path& list) : folder_(list.parent_path()) {}

  // If nothing is found, the path as written, taken from the list's folder.
  Path find(std::string written);

 private:
  std::optional<Path> find_in_any_case(Path base, const Path& relative);
  std::optional<Path> find_moved(const std::string& written);

  Path folder_;
  // Relative paths all start from one place: the working folder, if more have been found there.
  int working_folder_lead_ = 0;
  int votes_ = 0;
  std::map<Path, std::multimap<std::string, Path>> names_;  // folder -> lower case -> true name
};

// The paths in a `.list` file, one to a line, read as they are needed.
class ListReader {
 public:
  explicit ListReader(const Path& list);
  std::optional<Path> next();

 private:
  Path list_;
  std::ifstream lines_;
  PathFinder finder_;
};

// Drops a byte-order mark. Throws, naming `file`, if the text is UTF-16 or binary.
std::string_view plain_text(std::string_view text, const Path& file);

}  // namespace facedir
