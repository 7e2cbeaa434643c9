#include "report/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/names.hpp"

namespace facedir {

void Timeline::add(Trace& trace, cv::Point2d point) const {
  auto& [least, greatest] =
      trace.try_emplace(static_cast<long>(point.x / stretch_), point, point).first->second;
  if (point.y < least.y) least = point;
  if (point.y > greatest.y) greatest = point;
}

void Timeline::add(const std::vector<Detection>& faces, double time) {
  constexpr int kMostStretches = 1000;
  while (time > kMostStretches * stretch_) {
    stretch_ *= 2;
    for (auto& [id, traces] : traces_) {
      for (Trace& trace : traces) {
        for (const auto& [stretch, range] : std::exchange(trace, {})) {
          add(trace, range.first);
          add(trace, range.second);
        }
      }
    }
  }
  for (const Detection& face : faces) {
    if (!face.angles || face.is_obscure) continue;
    add(traces_[face.id][0], {time, face.angles->yaw});
    add(traces_[face.id][1], {time, face.angles->pitch});
  }
}

Series Timeline::series_of(const std::string& name, const Trace& trace) const {
  Series series{name};
  for (auto [stretch, range] : std::vector<std::pair<long, Range>>(trace.begin(), trace.end())) {
    auto& [first, last] = range;
    if (last.x < first.x) std::swap(first, last);
    if (!series.points.empty() && first.x - series.points.back().x > 3 * stretch_ + 1.1) {
      series.points.emplace_back(NAN, NAN);
    }
    series.points.insert(series.points.end(), {first, last});
  }
  return series;
}

std::string Timeline::html(const EpisodeLog& log) const {
  constexpr std::size_t kMostPeople = 8;
  std::vector<std::pair<double, int>> people;  // seconds absent, and id
  for (const auto& [id, totals] : log.totals()) {
    people.emplace_back(totals.contains("absent") ? totals.at("absent").seconds : 0, id);
  }
  std::ranges::sort(people);
  people.resize(std::min(people.size(), kMostPeople));
  std::ranges::sort(people, {}, &std::pair<double, int>::second);

  const double unit = log.length() > 300 ? 60 : 1;
  std::string html;
  for (const auto& [absent, id] : people) {
    Plot plot{fmt::format("Face {}", id), unit > 1 ? "minutes" : "seconds", "degrees"};
    plot.frame = {1000, 130};
    plot.includes = {{0, -20}, {log.length() / unit, 20}};
    if (const auto traces = traces_.find(id); traces != traces_.end()) {
      plot.series = {series_of("yaw: to their right", traces->second[0]),
                     series_of("pitch: up", traces->second[1])};
    }
    for (Series& series : plot.series) {
      for (cv::Point2d& point : series.points) point.x /= unit;
    }
    std::map<Episode::Tier, Band> bands;
    for (const auto& [face, tier, kind, start, end] : log.episodes()) {
      if (face == id)
        bands.try_emplace(tier, Band{name_of(tier)})
            .first->second.spans[kind]
            .emplace_back(start / unit, end / unit);
    }
    for (auto& [tier, band] : bands) plot.bands.push_back(std::move(band));
    html += "<div class=\"wide\" tabindex=\"0\">" + to_svg(plot) + "</div>\n";
  }
  if (people.empty()) html += "<p>No face was found.</p>\n";
  if (const std::size_t more = log.totals().size() - people.size(); more > 0) {
    html += fmt::format("<p>{} faces that are seen less are only in the CSV and ELAN files.</p>\n",
                        more);
  }
  return html;
}

std::string clock_text(double seconds) {
  const long whole = std::lround(seconds);
  return whole >= 3600 ? fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
                       : fmt::format("{}:{:02}", whole / 60, whole % 60);
}

}  // namespace facedir
