#include "training/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "base/names.hpp"
#include "data/cmu.hpp"

namespace facedir {
namespace {

std::size_t place_in(std::vector<std::string>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  names.push_back(name);
  return names.size() - 1;
}

// Groups come in the order of `names` and then as they are met. An empty name is in no group.
Grouping group_by(Grouping grouping, std::vector<std::string> names,
                  const std::vector<Outcome>& outcomes,
                  const std::function<std::string(const Outcome&)>& name_for) {
  std::map<std::string, Tally> tallies;
  for (const Outcome& outcome : outcomes) {
    const std::string name = name_for(outcome);
    if (name.empty()) continue;
    if (!tallies.contains(name)) place_in(names, name);
    tallies[name].add(outcome);
  }
  for (const std::string& name : names) {
    if (tallies.contains(name)) grouping.groups.emplace_back(name, tallies[name]);
  }
  return grouping;
}

// Numbers in them go by value, so that "3-9" comes before "10-19".
std::vector<std::string> sorted_values(const std::vector<Outcome>& outcomes,
                                       std::string Sample::*field) {
  std::set<std::pair<std::size_t, std::string>> values;
  for (const Outcome& outcome : outcomes) {
    const std::string& value = outcome.sample.*field;
    values.emplace(std::min(value.find_first_not_of("0123456789"), value.size()), value);
  }
  std::vector<std::string> names;
  for (const auto& [digits, value] : values) names.push_back(value);
  return names;
}

// Empty unless the table has every face.
std::string size_class(const Outcome& outcome) {
  if (!outcome.sample.is_exhaustive || outcome.size == 0) return "";
  return outcome.size >= kLargeSize ? "large" : "small";
}

void count_false_faces(Metrics& metrics) {
  for (const FalseFaces& picture : metrics.false_faces) {
    metrics.false_overall.add(picture);
    if (!picture.sample.set.empty()) metrics.false_per_set[picture.sample.set].add(picture);
  }
}

void count_confusions(Metrics& metrics, const Model& model) {
  metrics.answers = model.classes;
  for (const auto& [label, tally] : metrics.groupings.front().groups) {
    metrics.labels.push_back(label);
    if (std::ranges::count(model.classes, label) > 0) continue;
    metrics.notes.push_back(fmt::format(
        "the model has no class '{}': its {} pictures count as wrong", label, tally.faces));
  }
  metrics.confusion.assign(metrics.labels.size(), std::vector<int>(metrics.answers.size() + 2));
  for (const Outcome& outcome : metrics.outcomes) {
    if (outcome.sample.label.empty()) continue;
    ++metrics.confusion[place_in(metrics.labels, outcome.sample.label)]
                       [place_in(metrics.answers, outcome.answer())];
  }
  for (std::vector<int>& row : metrics.confusion) row.resize(metrics.answers.size());
}

}  // namespace

void Tally::add(const Outcome& outcome) {
  const std::optional<Detection>& face = outcome.face;
  if (std::exchange(last_picture, outcome.sample.path) != outcome.sample.path) ++pictures;
  ++faces;
  if (face) ++found;
  if (face && !face->is_certain()) ++uncertain;
  if (!outcome.sample.label.empty()) {
    ++labelled;
    if (outcome.is_right()) ++right;
    if (face && face->is_certain() && !outcome.is_right()) ++confidently_wrong;
  }
  if (!face || !face->angles || !outcome.sample.angles) return;
  ++with_angles;
  const cv::Vec3f miss = cv::Vec3f(face->angles->yaw, face->angles->pitch, face->angles->roll) -
                         *outcome.sample.angles;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isnan(miss[axis])) continue;
    angle_errors[axis] += std::abs(std::remainder(miss[axis], 360));
    ++angle_counts[axis];
  }
}

void FalseTally::add(const FalseFaces& picture) {
  if (!picture.error.empty()) return;  // or it would pass for a picture with none
  ++pictures;
  with_false_face += static_cast<int>(!picture.boxes.empty());
  false_faces += static_cast<int>(picture.boxes.size());
}

std::pair<double, double> wilson_interval(int part, int total) {
  const double share = static_cast<double>(part) / total;
  const double spread = 1.96 * 1.96 / total;
  const double centre = (share + spread / 2) / (1 + spread);
  const double half_width = std::sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread);
  return {std::max(centre - half_width, 0.0), std::min(centre + half_width, 1.0)};
}

std::optional<std::string> chance_remark(int right, const std::vector<std::string>& labels) {
  std::map<std::string, int> counts;
  int most = 0;
  for (const std::string& label : labels) most = std::max(most, ++counts[label]);
  const auto total = static_cast<int>(labels.size());
  if (counts.size() < 2 || right == total) return std::nullopt;
  const double chance = 1.0 * most / total;
  if (right > most + 1.64 * std::sqrt(most * (1 - chance))) return std::nullopt;  // one-sided, 95%
  return fmt::format(
      "that is no better than chance: always naming the commonest class gives {:.1f}%",
      100 * chance);
}

std::vector<const Outcome*> Metrics::misread() const {
  std::vector<const Outcome*> result;
  for (const Outcome& outcome : outcomes) {
    const bool is_wrong = outcome.sample.label.empty() ? !outcome.face : !outcome.is_right();
    if (is_wrong) result.push_back(&outcome);
  }
  return result;
}

void measure(Metrics& metrics, Evaluation evaluation, const Model& model) {
  metrics.outcomes = std::move(evaluation.outcomes);
  metrics.false_faces = std::move(evaluation.false_faces);
  metrics.finds_faces = model.finds_faces();
  const std::vector<Outcome>& all = metrics.outcomes;
  for (const Outcome& outcome : all) metrics.overall.add(outcome);
  const auto novelties = names_of(Novelty{});
  metrics.groupings = {
      group_by({"per_class", "class"}, model.classes, all,
               [](const Outcome& outcome) { return outcome.sample.label; }),
      group_by({"per_eyes", "eyes"}, {"open", "sunglasses"}, all,
               [](const Outcome& outcome) {
                 return parse_cmu_name(outcome.sample.path).value_or(CmuName{}).eyes;
               }),
      group_by({"per_set", "set"}, {}, all,
               [](const Outcome& outcome) { return outcome.sample.set; }),
      group_by({"per_group", "group"}, sorted_values(all, &Sample::group), all,
               [](const Outcome& outcome) { return outcome.sample.group; }),
      group_by({"per_age", "age"}, sorted_values(all, &Sample::age), all,
               [](const Outcome& outcome) { return outcome.sample.age; }),
      group_by({"per_size", "size"}, {"large", "small"}, all, size_class),
      group_by({"per_cover", "cover"},
               {"large, clear", "large, covered", "small, clear", "small, covered"}, all,
               [](const Outcome& outcome) {
                 const std::string size = size_class(outcome);
                 return size.empty() ? size
                                     : size + (outcome.sample.is_covered ? ", covered" : ", clear");
               }),
      group_by({"per_group_large", "large faces by group"}, sorted_values(all, &Sample::group), all,
               [](const Outcome& outcome) {
                 return size_class(outcome) == "large" ? outcome.sample.group : "";
               }),
      group_by({"per_novelty", "pictures"}, {novelties.begin(), novelties.end()}, all,
               [](const Outcome& outcome) { return name_of(outcome.novelty); })};
  const auto& kinds = metrics.groupings.back().groups;
  std::vector<std::string> standings;
  for (const auto& [name, tally] : kinds) {
    standings.push_back(kinds.size() > 1 ? fmt::format("{} ({})", name, tally.faces) : name);
  }
  metrics.standing = fmt::format("{}", fmt::join(standings, "; "));
  count_confusions(metrics, model);

  count_false_faces(metrics);

  const Tally& overall = metrics.overall;
  if (const int unlabelled = overall.faces - overall.labelled; unlabelled > 0) {
    metrics.notes.push_back(
        fmt::format("{} {} have no direction, and count only toward faces found and angles",
                    unlabelled, overall.faces > overall.pictures ? "faces" : "pictures"));
  }
  std::vector<std::string> labels;
  for (const Outcome& outcome : all) labels.push_back(outcome.sample.label);
  std::erase(labels, "");
  if (const auto remark = chance_remark(overall.right, labels)) metrics.notes.push_back(*remark);
  if (evaluation.passed_over > 0) {
    metrics.notes.push_back(fmt::format("{} faces are marked to ignore, or too small to count",
                                        evaluation.passed_over));
  }
  std::set<std::string> errors;
  for (const Outcome& outcome : all) errors.insert(outcome.error);
  for (const FalseFaces& picture : metrics.false_faces) errors.insert(picture.error);
  errors.erase("");
  metrics.errors.assign(errors.begin(), errors.end());
  if (!errors.empty()) {
    metrics.notes.push_back(
        fmt::format("{} pictures could not be read, and count as wrong", errors.size()));
  }
}

}  // namespace facedir
