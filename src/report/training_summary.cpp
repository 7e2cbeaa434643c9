#include "report/training_summary.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "report/csv.hpp"
#include "training/metrics.hpp"

namespace facedir {
namespace {

std::string stopping_lines(const History& history, const Recipe& recipe) {
  const bool is_perceptron = recipe.rule == Rule::perceptron;
  const std::size_t epochs = history.epochs.size();
  std::string why;
  switch (history.stop_reason) {
    case StopReason::epochs:
      why = is_perceptron ? "the epoch limit came first: the data is not separated"
                          : "the epoch limit was reached";
      break;
    case StopReason::patience:
      why = fmt::format("early, with no {}better validation error for {} epochs",
                        recipe.stopping.min_gain > 0 ? "clearly " : "", recipe.stopping.patience);
      break;
    case StopReason::training_error:
      why = is_perceptron && history.epochs.back().training_error == 0
                ? "the data is separated"
                : "the training error reached its threshold";
      break;
    case StopReason::validation_error:
      why = "the validation error reached its threshold";
      break;
    case StopReason::interrupted:
      why = "interrupted; the best weights so far are kept";
      break;
  }
  return fmt::format("stopped     after {} epochs: {}\nbest epoch  {}\n", epochs, why,
                     history.best_epoch);
}

std::string accuracy_line(const Model& model, const EncodedSet& set, Part part) {
  const auto [right, total] = count_right(model, set, part);
  int familiar = 0;
  int strangers = 0;
  for (const Sample& sample : set.data.samples) {
    if (sample.part != part || sample.person.empty()) continue;
    ++(std::ranges::binary_search(model.people, sample.person) ? familiar : strangers);
  }
  if (part == Part::validation && set.rows(part).empty()) {
    return "validation  none, so nothing tells how it does on new pictures. Each class has a "
           "single\n"
           "            picture with a usable face, or only copies of one. Add pictures that "
           "differ:\n"
           "            move a little while you record, or give --validation DATA.\n";
  }
  if (total == 0) return "";
  std::string remark;
  if (part == Part::test) {
    remark = ", new pictures";
    if (familiar > 0) remark += " of people seen in training";
    if (strangers == total) remark += " of people not seen in training";
  }
  return fmt::format("{:<12}{:.1f}% ({} of {}){}\n",
                     part == Part::train ? "training" : name_of(part), 100.0 * right / total, right,
                     total, remark);
}

}  // namespace

std::string outline(const Network& network) {
  if (network.is_fully_connected()) {
    const Activation outputs = network.layers.back().activation;
    const bool is_mixed = outputs != network.layers.front().activation;
    return fmt::format("{} {}{}", fmt::join(network.widths(), "-"), name_of(outputs),
                       is_mixed ? " outputs" : "");
  }
  const auto convolutions = std::ranges::count_if(network.layers, &Layer::is_convolution);
  return fmt::format("{}x{} input, {} convolutions, {} dense layers", network.input.width,
                     network.input.height, convolutions, std::ssize(network.layers) - convolutions);
}

std::string epoch_line(const History& history) {
  const Epoch& epoch = history.epochs.back();
  std::string line = fmt::format("error {:.4f}", epoch.training_error);
  if (const auto& score = epoch.validation) {
    line += fmt::format(", validation {:.4f}, {:.1f}%", score->error, 100 * score->accuracy);
  }
  return line;
}

std::string classifier_summary(const TrainedClassifier& trained, const EncodedSet& set) {
  const Model& model = trained.model;
  const Recipe& recipe = trained.recipe;
  const Network& network = model.main().network;
  std::string text = fmt::format(
      "network     {} on the {}; {}, {} recipe\nclasses     {}\n", outline(network),
      set.input() == Input::face ? "face crop" : "whole frame", name_of(recipe.rule),
      name_of(recipe.name), printable(fmt::format("{}", fmt::join(model.classes, ", "))));
  text += stopping_lines(model.main().history, recipe);
  if (recipe.prune && !recipe.hidden.empty()) {
    const std::vector<int> widths = network.widths();
    text += fmt::format(
        "pruned      from {} hidden units to {}, the fewest found that keep the "
        "validation accuracy\n",
        fmt::join(recipe.hidden, ","), fmt::join(widths.begin() + 1, widths.end() - 1, ","));
  }
  for (const Part part : {Part::train, Part::validation, Part::test}) {
    text += accuracy_line(model, set, part);
  }
  std::vector<std::string> labels;  // of the part that says most about new pictures
  const Part unseen = set.rows(Part::test).empty() ? Part::validation : Part::test;
  for (const Sample& sample : set.data.samples) {
    if (sample.part == unseen) labels.push_back(sample.label);
  }
  if (const auto remark = chance_remark(count_right(model, set, unseen).first, labels)) {
    text += fmt::format("warning     {}\n", *remark);
  }
  return text;
}

std::string scene_summary(const Model& model) {
  const History& history = model.main().history;
  const Score best = history.best_score().value_or(Score{});
  return fmt::format(
      "network     {}: {}\n{}validation  error {:.4f}; {:.1f}% of hard scenes right\n",
      model.main_name(), outline(model.main().network), stopping_lines(history, {}), best.error,
      100 * best.accuracy);
}

std::string history_csv(const History& history) { return history_csv({{"", &history}}); }

std::string history_csv(const std::vector<NamedHistory>& histories) {
  const bool is_several = histories.size() > 1;
  std::string text = "epoch,training_error,validation_error,validation_accuracy,training_accuracy";
  text += is_several ? ",model\n" : "\n";
  for (const auto& [name, history] : histories) {
    int number = 0;
    for (const auto& [error, score, accuracy] : history->epochs) {
      text += fmt::format("{},{:.6g},", ++number, error);
      text += score ? fmt::format("{:.6g},{:.6g},", score->error, score->accuracy) : ",,";
      if (accuracy) text += fmt::format("{:.6g}", *accuracy);
      text += (is_several ? ',' + csv_path(name) : "") + '\n';
    }
  }
  return text;
}

}  // namespace facedir
