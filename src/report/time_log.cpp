#include "report/time_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace facedir {

void TimeLog::add(const std::vector<Detection>& faces, double time) {
  if (!start_) start_ = time;
  for (double* seconds : running_) *seconds += time - last_time_;
  last_time_ = time;
  running_.clear();
  for (const Detection& face : faces) {
    std::vector<double>& row = seconds_.try_emplace(face.id, classes_.size() + 1).first->second;
    const auto column =
        face.is_certain() ? std::ranges::find(classes_, face.direction) : classes_.end();
    running_.push_back(&row[column - classes_.begin()]);
  }
}

std::vector<std::string> TimeLog::finish(const std::string& source, double end) {
  add({}, std::max(end, last_time_));
  const double length = last_time_ - start_.value_or(0);
  if (seconds_.empty()) return {fmt::format("{}: no face in {:.2f} s", source, length)};
  std::vector<std::string> headings = classes_;
  headings.insert(headings.end(), {"uncertain", "absent"});
  std::vector<std::string> lines{
      fmt::format("{}: seconds in each direction, of {:.2f}", source, length),
      fmt::format("  face {:>9}", fmt::join(headings, " "))};
  for (auto& [id, row] : seconds_) {
    row.push_back(std::max(0.0, length - std::reduce(row.begin(), row.end())));
    std::string& line = lines.emplace_back(fmt::format("  {:>4}", id));
    for (std::size_t index = 0; index < row.size(); ++index) {
      line +=
          fmt::format(" {:>{}.2f}", row[index], std::max<std::size_t>(headings[index].size(), 9));
    }
  }
  return lines;
}

}  // namespace facedir
