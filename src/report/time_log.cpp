#include "report/time_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace facedir {

std::vector<std::string> time_table(const std::string& source, const EpisodeLog& log,
                                    std::vector<std::string> classes) {
  if (log.totals().empty()) return {fmt::format("{}: no face in {:.2f} s", source, log.length())};
  classes.insert(classes.end(), {"uncertain", "absent"});
  std::vector<std::string> lines{
      fmt::format("{}: seconds in each direction, of {:.2f}", source, log.length()),
      fmt::format("  face {:>9}", fmt::join(classes, " "))};
  for (const auto& [id, totals] : log.totals()) {
    std::string& line = lines.emplace_back(fmt::format("  {:>4}", id));
    for (const std::string& kind : classes) {
      line += fmt::format(" {:>{}.2f}", totals.contains(kind) ? totals.at(kind).seconds : 0,
                          std::max<std::size_t>(kind.size(), 9));
    }
  }
  return lines;
}

}  // namespace facedir
