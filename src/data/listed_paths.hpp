#pragma once

#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/files.hpp"

namespace facedir {

// Finds the files that a list or table names, though it was written on another machine: with
// backslashes, other letter case, or absolute paths to CMU pictures that now sit beside it. It
// never takes another file of the same name for a missing one.
class PathFinder {
 public:
  // Relative paths all start from one place: the list's folder, or the working folder if that
  // holds more of `first_paths`.
  PathFinder(const Path& list, const std::vector<std::string>& first_paths);

  static constexpr std::size_t kEnoughPaths = 200;

  // If nothing is found, the path as written, taken from the list's folder.
  Path find(std::string written);

 private:
  std::optional<Path> find_in_any_case(Path base, const Path& relative);
  std::optional<Path> find_moved(const std::string& written);

  Path folder_;
  Path base_;
  std::map<Path, std::multimap<std::string, Path>> names_;  // folder -> lower case -> true name
};

// The paths in a `.list` file, one to a line, read as they are needed.
class ListReader {
 public:
  explicit ListReader(const Path& list);
  std::optional<Path> next();

 private:
  std::optional<std::string> next_line();
  std::vector<std::string> first_lines();

  Path list_;
  std::ifstream lines_;
  PathFinder finder_;
};

// Drops a byte-order mark. Throws, naming `file`, if the text is UTF-16 or binary.
std::string_view plain_text(std::string_view text, const Path& file);

}  // namespace facedir
