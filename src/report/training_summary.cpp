#include "report/training_summary.hpp"

#include <algorithm>

#include "base/names.hpp"

namespace facedir {
namespace {

std::string stopping_lines(const History& history, bool is_perceptron) {
  const std::size_t epochs = history.epochs.size();
  std::string why;
  switch (history.stop_reason) {
    case StopReason::epochs:
      why = is_perceptron ? "the epoch limit came first: the data is not separated"
                          : "the epoch limit was reached";
      break;
    case StopReason::patience:
      why = fmt::format("early, with no better validation error for {} epochs",
                        epochs - history.best_epoch);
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
      set.input == Input::face ? "face crop" : "whole frame", name_of(recipe.rule),
      name_of(recipe.name), printable(fmt::format("{}", fmt::join(model.classes, ", "))));
  text += stopping_lines(model.main().history, recipe.rule == Rule::perceptron);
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
  return text;
}

std::string scene_summary(const Model& model) {
  const History& history = model.main().history;
  const Score best = history.best_score().value_or(Score{});
  return fmt::format(
      "network     {}: {}\n{}validation  error {:.4f}; {:.1f}% of hard scenes right\n",
      model.main_name(), outline(model.main().network), stopping_lines(history, false), best.error,
      100 * best.accuracy);
}

std::string history_csv(const History& history) {
  std::string text = "epoch,training_error,validation_error,validation_accuracy\n";
  int number = 0;
  for (const auto& [error, score] : history.epochs) {
    text += fmt::format("{},{:.6g},", ++number, error);
    text += score ? fmt::format("{:.6g},{:.6g}\n", score->error, score->accuracy) : ",\n";
  }
  return text;
}

}  // namespace facedir
