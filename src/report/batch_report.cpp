#include "report/batch_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "data/output_kinds.hpp"
#include "report/csv.hpp"
#include "report/timeline.hpp"

namespace facedir {
namespace {

constexpr std::size_t kMostTimelines = 200;

constexpr const char* kSorting = R"(<script>
const body = document.querySelector("#videos tbody");
const headings = [...document.querySelectorAll("#videos thead th")];
headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const cell = (row) => row.cells[column];
  body.append(...[...body.rows].sort((a, b) => sign * (column > 0
    ? cell(a).dataset.value - cell(b).dataset.value
    : cell(a).textContent.localeCompare(cell(b).textContent, undefined, { numeric: true }))));
}));
</script>
)";

Path prepared(const Path& folder) {
  make_folder(folder);
  require_replaceable(folder / "index.html", OutputKind::report);
  for (const char* name : {"faces.csv", "episodes.csv", "summary.csv"}) {
    require_replaceable(folder / name, OutputKind::results);
  }
  return folder;
}

Total total_of(const Totals& totals, const std::string& kind) {
  const auto found = totals.find(kind);
  return found != totals.end() ? found->second : Total{};
}

}  // namespace

BatchReport::BatchReport(const Path& folder, std::vector<std::string> classes)
    : folder_(prepared(folder)),
      classes_(std::move(classes)),
      faces_(folder / "faces.csv"),
      episodes_(folder / "episodes.csv") {
  faces_.write(RowWriter(Format::csv, "", classes_).header());
  episodes_.write("source,face,kind,start,end\n");
}

void BatchReport::add_rows(const std::string& csv) {
  unwritten_rows_ += csv;
  if (unwritten_rows_.size() > 1U << 16U) faces_.write(std::exchange(unwritten_rows_, ""));
}

void BatchReport::add_video(const std::string& source, const EpisodeLog& log,
                            const std::string& timeline) {
  std::string rows;
  for (const Episode& episode : log.episodes()) {
    rows += fmt::format("{},{},{},{:.3f},{:.3f}\n", csv_path(source), episode.face,
                        csv_cell(episode.kind), episode.start, episode.end);
  }
  episodes_.write(rows);
  videos_.push_back(
      {source, log.length(), log.totals(), videos_.size() < kMostTimelines ? timeline : ""});
  if (std::chrono::steady_clock::now() >= next_save_) save(false);
}

void BatchReport::add_problem(const std::string& message) { problems_.push_back(message); }

void BatchReport::save(bool is_finished) {
  const auto start = std::chrono::steady_clock::now();
  faces_.write(std::exchange(unwritten_rows_, ""));
  if (!std::exchange(has_saved_, true)) {  // from here on they grow in place
    faces_.commit();
    episodes_.commit();
  }
  write_file(folder_ / "summary.csv", summary_csv());
  std::string html = page_start("where the faces point") + "<h1>Where the faces point</h1>\n";
  if (!is_finished) {
    html +=
        "<p class=\"problem\">The run has not finished. Whatever is not listed here is "
        "missing.</p>\n";
  }
  if (!problems_.empty()) {
    html += fmt::format(
        "<details class=\"problem\" open><summary>Missing or incomplete: {}</summary><ul>\n",
        problems_.size());
    for (const std::string& problem : problems_) html += "<li>" + escaped(problem) + "</li>\n";
    html += "</ul></details>\n";
  }
  write_file(folder_ / "index.html", html + videos_html() + sheet_.html(classes_) + "</html>\n");
  const auto now = std::chrono::steady_clock::now();
  next_save_ = now + 30 * (now - start);  // so that saving stays a small part of the work
}

std::vector<std::string> BatchReport::kinds() const {
  std::vector<std::string> names = classes_;
  names.insert(names.end(), {"uncertain", "absent", "nod", "shake"});
  std::set<std::pair<std::size_t, std::string>> others;  // "facing-2" before "facing-10"
  for (const Video& video : videos_) {
    for (const auto& [face, totals] : video.totals) {
      for (const auto& [kind, total] : totals) {
        if (std::ranges::count(names, kind) == 0) others.emplace(kind.size(), kind);
      }
    }
  }
  for (const auto& [size, kind] : others) names.push_back(kind);
  return names;
}

std::string BatchReport::summary_csv() const {
  const std::vector<std::string> names = kinds();
  std::string text = "source,face,length";
  for (const std::string& kind : names)
    text += ',' + csv_cell(kind + "_seconds") + ',' + csv_cell(kind + "_count");
  text += '\n';
  for (const Video& video : videos_) {
    const auto add_row = [&](const std::string& face, const Totals& totals) {
      text += fmt::format("{},{},{:.3f}", csv_path(video.source), face, video.length);
      for (const std::string& kind : names) {
        const Total total = total_of(totals, kind);
        text += fmt::format(",{:.3f},{}", total.seconds, total.count);
      }
      text += '\n';
    };
    for (const auto& [face, totals] : video.totals) add_row(std::to_string(face), totals);
    if (video.totals.empty()) add_row("", {{"absent", {video.length, 1}}});
  }
  return text;
}

std::string BatchReport::videos_html() const {
  if (videos_.empty()) return "";
  std::vector<std::string> shares = classes_;
  shares.insert(shares.end(), {"uncertain", "absent"});
  std::vector<std::string> headings{"video", "face", "length"};
  headings.insert(headings.end(), shares.begin(), shares.end());
  headings.insert(headings.end(), {"nods", "shakes"});
  std::string html =
      fmt::format("<h2>Videos: {}</h2>\n<table id=\"videos\">\n<thead><tr>", videos_.size());
  for (const std::string& heading : headings)
    html += "<th><button>" + escaped(heading) + "</button></th>";
  html += "</tr></thead>\n<tbody>\n";
  std::size_t shared = videos_[0].source.rfind('/') + 1;  // the folders that all of them are in
  for (const Video& video : videos_) {
    while (!video.source.starts_with(videos_[0].source.substr(0, shared))) {
      shared = videos_[0].source.substr(0, shared - 1).rfind('/') + 1;
    }
  }
  std::string sections;
  for (std::size_t index = 0; index < videos_.size(); ++index) {
    const Video& video = videos_[index];
    const auto cell = [&](double value, const std::string& text) {
      html += fmt::format("<td data-value=\"{:.3f}\">{}</td>", value, text);
    };
    const std::map<int, Totals> nobody{{-1, {{"absent", {video.length, 1}}}}};
    for (const auto& [face, totals] : video.totals.empty() ? nobody : video.totals) {
      html += fmt::format("<tr><th><a href=\"#video{}\">{}</a></th>", index,
                          escaped(video.source.substr(shared)));
      cell(face, face < 0 ? "none" : std::to_string(face));
      cell(video.length, clock_text(video.length));
      for (const std::string& kind : shares) {
        const double share = 100 * total_of(totals, kind).seconds / std::max(video.length, 1e-9);
        cell(share, fmt::format("{:.0f}%", share));
      }
      for (const char* kind : {"nod", "shake"}) {
        cell(total_of(totals, kind).count, std::to_string(total_of(totals, kind).count));
      }
      html += "</tr>\n";
    }
    if (index >= kMostTimelines) continue;
    sections += fmt::format("<section><h3 id=\"video{}\">{}</h3>\n{}</section>\n", index,
                            escaped(video.source), video.timeline);
  }
  if (videos_.size() > kMostTimelines)
    sections += fmt::format("<p>Only the first {} have a timeline.</p>\n", kMostTimelines);
  return html + "</tbody></table>\n" + kSorting + sections;
}

}  // namespace facedir
