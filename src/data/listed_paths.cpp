#include "data/listed_paths.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <climits>

#include "base/error.hpp"
#include "data/cmu.hpp"

namespace facedir {
namespace {

bool is_there(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

}  // namespace

PathFinder::PathFinder(const Path& list, const std::vector<std::string>& first_paths)
    : folder_(list.parent_path()) {
  int lead = 0;
  for (const std::string& path : first_paths)
    lead += int{is_there(path)} - int{is_there(folder_ / path)};
  if (lead <= 0) base_ = folder_;
}

std::optional<Path> PathFinder::find_in_any_case(Path base, const Path& relative) {
  for (const Path& part : relative) {
    if (is_there(base / part)) {
      base /= part;
      continue;
    }
    const auto [entry, is_new] = names_.try_emplace(base);
    auto& names = entry->second;
    if (is_new) {
      std::error_code ignored;
      for (const auto& file : std::filesystem::directory_iterator(base / ".", ignored)) {
        names.emplace(lower_case(file.path().filename().string()), file.path().filename());
      }
    }
    const std::string wanted = lower_case(part.string());
    if (names.count(wanted) != 1) return std::nullopt;
    base /= names.find(wanted)->second;
  }
  return base;
}

// A CMU name says which picture it is, wherever it stands; IMG_0001.jpg does not. The match is the
// longest tail that exists in the list's folder or, as in the course's layout, next to it.
std::optional<Path> PathFinder::find_moved(const std::string& written) {
  if (!parse_cmu_name(written)) return std::nullopt;
  for (std::size_t slash = written.find('/'); slash != std::string::npos;
       slash = written.find('/', slash + 1)) {
    const Path tail = Path(written.substr(slash + 1)).relative_path();
    for (const Path& base : {folder_ / ".", folder_ / ".."}) {
      if (auto found = find_in_any_case(base, tail)) return found;
    }
  }
  return std::nullopt;
}

Path PathFinder::find(std::string written) {
  if (is_there(base_ / written)) return base_ / written;
  if (written.find("://") != std::string::npos) return written;
  std::replace(written.begin(), written.end(), '\\', '/');
  if (const auto found = find_in_any_case(base_ / ".", written)) return *found;
  const bool is_absolute = written.starts_with('/') || written.find(":/") == 1;
  return is_absolute ? find_moved(written).value_or(written) : base_ / written;
}

ListReader::ListReader(const Path& list)
    : list_(list), lines_(list), finder_(list, first_lines()) {}

std::vector<std::string> ListReader::first_lines() {
  if (!lines_) throw Error("cannot read the list {}", list_.string());
  std::vector<std::string> lines;
  if (!is_regular_file(list_)) return lines;  // a pipe cannot be read twice
  for (auto line = next_line(); line && lines.size() < PathFinder::kEnoughPaths;
       line = next_line()) {
    lines.push_back(*line);
  }
  lines_.seekg(0);
  return lines;
}

std::optional<std::string> ListReader::next_line() {
  std::string line;
  for (int letter = 0; letter != EOF; line.clear()) {
    while ((letter = lines_.rdbuf()->sbumpc()) != EOF && letter != '\n' && letter != '\r') {
      line += static_cast<char>(letter);
      if (line.size() > PATH_MAX) throw Error("{} has a line too long for a path", list_.string());
    }
    std::string text = boost::trim_copy(std::string(plain_text(line, list_)));
    if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) {  // "Copy as path"
      text = text.substr(1, text.size() - 2);
    }
    if (!text.empty()) return text;
  }
  return std::nullopt;
}

std::optional<Path> ListReader::next() {
  while (const std::optional<std::string> line = next_line()) {
    Path path = finder_.find(*line);
    if (!line->starts_with('#') || is_there(path)) return path;
  }
  return std::nullopt;
}

std::string_view plain_text(std::string_view text, const Path& file) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error("{} is UTF-16 or not text at all; save it as UTF-8", file.string());
  }
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

}  // namespace facedir
