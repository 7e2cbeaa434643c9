#include "training/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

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

void count_confusions(Metrics& metrics, const Model& model) {
  metrics.answers = model.classes;
  for (const auto& [label, tally] : metrics.groupings.front().groups) {
    metrics.labels.push_back(label);
    if (std::ranges::count(model.classes, label) > 0) continue;
    metrics.notes.push_back(fmt::format(
        "the model has no class '{}': its {} pictures count as wrong", label, tally.pictures));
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
  ++pictures;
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
  for (int axis = 0; axis < 3; ++axis)
    angle_errors[axis] += std::abs(std::remainder(miss[axis], 360));
}

std::pair<double, double> Tally::interval() const {
  const double spread = 1.96 * 1.96 / labelled;
  const double centre = (accuracy() + spread / 2) / (1 + spread);
  const double half_width =
      std::sqrt(spread * (accuracy() * (1 - accuracy()) + spread / 4)) / (1 + spread);
  return {std::max(centre - half_width, 0.0), std::min(centre + half_width, 1.0)};
}

std::vector<const Outcome*> Metrics::misread() const {
  std::vector<const Outcome*> result;
  for (const Outcome& outcome : outcomes) {
    const bool is_wrong = outcome.sample.label.empty() ? !outcome.face : !outcome.is_right();
    if (is_wrong) result.push_back(&outcome);
  }
  return result;
}

void measure(Metrics& metrics, std::vector<Outcome> outcomes, const Model& model) {
  metrics.outcomes = std::move(outcomes);
  metrics.finds_faces = model.kind != ModelKind::whole_frame;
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
      group_by({"per_novelty", "pictures"}, {novelties.begin(), novelties.end()}, all,
               [](const Outcome& outcome) { return name_of(outcome.novelty); })};
  const auto& kinds = metrics.groupings.back().groups;
  std::vector<std::string> standings;
  for (const auto& [name, tally] : kinds) {
    standings.push_back(kinds.size() > 1 ? fmt::format("{} ({})", name, tally.pictures) : name);
  }
  metrics.standing = fmt::format("{}", fmt::join(standings, "; "));
  count_confusions(metrics, model);

  if (const int unlabelled = metrics.overall.pictures - metrics.overall.labelled; unlabelled > 0) {
    metrics.notes.push_back(fmt::format(
        "{} pictures have no direction, and count only toward faces found and angles", unlabelled));
  }
  const auto unread =
      std::ranges::count_if(all, [](const auto& one) { return !one.error.empty(); });
  if (unread > 0) {
    metrics.notes.push_back(
        fmt::format("{} pictures could not be read, and count as wrong", unread));
  }
}

}  // namespace facedir
