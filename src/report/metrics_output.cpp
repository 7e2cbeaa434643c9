#include "report/metrics_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "model/tensor_file.hpp"
#include "report/rows.hpp"
#include "report/training_summary.hpp"

namespace facedir {
namespace {

std::string share_text(int part, int total) {
  return total == 0 ? "-" : fmt::format("{:.1f}% ({} of {})", 100.0 * part / total, part, total);
}

std::string interval_text(int part, int total) {
  const auto [low, high] = wilson_interval(part, total);
  return fmt::format("{:.1f}% to {:.1f}%", 100 * low, 100 * high);
}

nlohmann::ordered_json interval_json(int part, int total) {
  if (total == 0) return nullptr;
  const auto [low, high] = wilson_interval(part, total);
  return {rounded(low, 6), rounded(high, 6)};
}

nlohmann::ordered_json box_json(Box box) {
  return {rounded(box.x, 1), rounded(box.y, 1), rounded(box.width, 1), rounded(box.height, 1)};
}

nlohmann::ordered_json false_json(const FalseTally& tally) {
  return {{"pictures", tally.pictures},
          {"with_false_face", tally.with_false_face},
          {"count", tally.false_faces}};
}

// Faceless pictures have no outcome.
int picture_count(const Metrics& metrics) {
  std::set<Path> paths;
  for (const FalseFaces& picture : metrics.false_faces) paths.insert(picture.sample.path);
  for (const Outcome& outcome : metrics.outcomes) paths.insert(outcome.sample.path);
  return static_cast<int>(paths.size());
}

nlohmann::ordered_json tally_json(const Tally& tally) {
  nlohmann::ordered_json entry{{"pictures", tally.pictures},
                               {"faces", tally.faces},
                               {"found", tally.found},
                               {"labelled", tally.labelled},
                               {"correct", tally.right},
                               {"uncertain", tally.uncertain},
                               {"ok_but_wrong", tally.confidently_wrong},
                               {"accuracy", nullptr},
                               {"interval", interval_json(tally.right, tally.labelled)},
                               {"found_interval", interval_json(tally.found, tally.faces)},
                               {"angle_error", nullptr}};
  if (tally.labelled > 0) entry["accuracy"] = rounded(tally.accuracy(), 6);
  if (tally.with_angles > 0) {
    entry["angle_error"] = {{"mean", rounded(tally.mean_angle_error(), 3)},
                            {"yaw", rounded(tally.angle_error(0), 3)},
                            {"pitch", rounded(tally.angle_error(1), 3)},
                            {"roll", rounded(tally.angle_error(2), 3)},
                            {"faces", tally.with_angles}};
  }
  return entry;
}

}  // namespace

std::string aligned(const TextTable& table, bool numbers_right) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const auto& row : table) {
    std::string line = fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t column = 1; column < row.size(); ++column) {
      line += fmt::format("  {:>{}}", row[column], numbers_right ? widths[column] : 1);
    }
    text += printable(line) + '\n';
  }
  return text;
}

TextTable headline_table(const Metrics& metrics) {
  const Tally& tally = metrics.overall;
  TextTable table{{"model", metrics.model},
                  {"data", fmt::format("{}: {} pictures", metrics.data, picture_count(metrics))}};
  if (tally.faces > 0) table.push_back({"these are", metrics.standing});
  if (tally.labelled > 0) {
    table.push_back({"accuracy", share_text(tally.right, tally.labelled) + ", 95% interval " +
                                     interval_text(tally.right, tally.labelled)});
    table.push_back({"ok but wrong", share_text(tally.confidently_wrong, tally.labelled)});
  }
  if (tally.faces > 0) table.push_back({"uncertain", share_text(tally.uncertain, tally.faces)});
  if (metrics.finds_faces && tally.faces > 0) {
    table.push_back({"faces found", share_text(tally.found, tally.faces) + ", 95% interval " +
                                        interval_text(tally.found, tally.faces)});
  }
  if (const FalseTally& extra = metrics.false_overall; extra.pictures > 0) {
    table.push_back(
        {"false faces",
         fmt::format("{:.1f} in 100 pictures; pictures with any: {}", extra.in_100_pictures(),
                     share_text(extra.with_false_face, extra.pictures))});
  }
  if (tally.with_angles > 0) {
    std::vector<std::string> axes;
    for (int axis = 0; axis < 3; ++axis) {
      if (tally.angle_counts[axis] == 0) continue;
      axes.push_back(fmt::format("{} {:.2f}", std::array{"yaw", "pitch", "roll"}.at(axis),
                                 tally.angle_error(axis)));
    }
    table.push_back(
        {"angle error", fmt::format("{:.2f}° ({}) on {} faces", tally.mean_angle_error(),
                                    fmt::join(axes, ", "), tally.with_angles)});
  }
  for (const std::string& note : metrics.notes) table.push_back({"note", note});
  return table;
}

TextTable false_face_table(const Metrics& metrics) {
  TextTable table{{"set", "false faces", "pictures with any"}};
  for (const auto& [name, tally] : metrics.false_per_set) {
    table.push_back({name, std::to_string(tally.false_faces),
                     share_text(tally.with_false_face, tally.pictures)});
  }
  return table;
}

TextTable grouping_table(const Metrics& metrics, const Grouping& grouping) {
  const bool has_angles = metrics.overall.with_angles > 0;
  const bool has_labels = metrics.overall.labelled > 0;
  TextTable table{{grouping.title}};
  if (has_labels) table[0].emplace_back(grouping.key == "per_class" ? "recall" : "accuracy");
  if (metrics.finds_faces) table[0].emplace_back("faces found");
  if (metrics.finds_faces && !has_labels) table[0].emplace_back("95% interval");
  if (has_angles) table[0].emplace_back("angle error");
  for (const auto& [name, tally] : grouping.groups) {
    table.push_back({name});
    if (has_labels) table.back().push_back(share_text(tally.right, tally.labelled));
    if (metrics.finds_faces) table.back().push_back(share_text(tally.found, tally.faces));
    if (metrics.finds_faces && !has_labels)
      table.back().push_back(interval_text(tally.found, tally.faces));
    if (!has_angles) continue;
    table.back().push_back(tally.with_angles > 0 ? fmt::format("{:.2f}°", tally.mean_angle_error())
                                                 : "-");
  }
  return table;
}

TextTable confusion_table(const Metrics& metrics) {
  TextTable table{{"label \\ answer"}};
  table[0].insert(table[0].end(), metrics.answers.begin(), metrics.answers.end());
  for (std::size_t row = 0; row < metrics.labels.size(); ++row) {
    table.push_back({metrics.labels[row]});
    for (const int count : metrics.confusion[row]) table.back().push_back(std::to_string(count));
  }
  return table;
}

TextTable comparison_table(const std::vector<Metrics>& all, const std::vector<Model>& models) {
  TextTable table{{"model", "network", "best epoch", "accuracy", "95% interval"}};
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Tally& tally = all[index].overall;
    const TrainedNetwork& main = models[index].main();
    table.push_back({all[index].model, outline(main.network),
                     fmt::format("{} of {}", main.history.best_epoch, main.history.epochs.size()),
                     share_text(tally.right, tally.labelled),
                     tally.labelled > 0 ? interval_text(tally.right, tally.labelled) : "-"});
  }
  return table;
}

std::string metrics_text(const Metrics& metrics) {
  constexpr std::size_t kListed = 30;
  std::string text = aligned(headline_table(metrics), false);
  if (!metrics.labels.empty())
    text += "\nconfusion matrix\n" + aligned(confusion_table(metrics), true);
  for (const Grouping& grouping : metrics.groupings) {
    if (grouping.groups.size() > 1) text += '\n' + aligned(grouping_table(metrics, grouping), true);
  }
  if (metrics.false_per_set.size() > 1) text += '\n' + aligned(false_face_table(metrics), true);
  const std::vector<const Outcome*> misread = metrics.misread();
  if (!misread.empty()) text += "\nmisread\n";
  for (std::size_t index = 0; index < std::min(misread.size(), kListed); ++index) {
    const Outcome& outcome = *misread[index];
    const auto& box = outcome.sample.box;
    const std::string place = box ? fmt::format(" at {:.0f},{:.0f}", box->x, box->y) : "";
    text += printable(
                fmt::format("  {}{}: {}", outcome.sample.path.string(), place, outcome.verdict())) +
            '\n';
  }
  if (misread.size() > kListed) {
    text += fmt::format("  and {} more; --format json lists them all\n", misread.size() - kListed);
  }
  return text;
}

nlohmann::ordered_json metrics_json(const Metrics& metrics) {
  nlohmann::ordered_json report{
      {"model", metrics.model}, {"data", metrics.data}, {"standing", metrics.standing}};
  report.update(tally_json(metrics.overall));
  report["pictures"] = picture_count(metrics);
  report["false_faces"] = nullptr;
  if (!metrics.false_faces.empty()) {
    auto& entry = report["false_faces"] = false_json(metrics.false_overall);
    for (const auto& [name, tally] : metrics.false_per_set)
      entry["per_set"][name] = false_json(tally);
    auto& boxes = entry["boxes"] = nlohmann::ordered_json::array();
    for (const auto& [sample, found, error] : metrics.false_faces) {
      for (const Box box : found) {
        boxes.push_back({{"source", sample.path.string()}, {"box", box_json(box)}});
      }
    }
  }
  report["notes"] = metrics.notes;
  report["confusion"] = {
      {"labels", metrics.labels}, {"answers", metrics.answers}, {"counts", metrics.confusion}};
  for (const Grouping& grouping : metrics.groupings) {
    auto& entry = report[grouping.key] = nlohmann::ordered_json::object();
    for (const auto& [name, tally] : grouping.groups) entry[name] = tally_json(tally);
  }
  auto& misread = report["misread"] = nlohmann::ordered_json::array();
  for (const Outcome* outcome : metrics.misread()) {
    misread.push_back({{"source", outcome->sample.path.string()},
                       {"box", outcome->sample.box ? box_json(*outcome->sample.box) : nullptr},
                       {"label", outcome->sample.label},
                       {"answer", outcome->answer()},
                       {"confidence", nullptr}});
    if (outcome->face) misread.back()["confidence"] = rounded(outcome->face->confidence, 6);
  }
  return report;
}

}  // namespace facedir
