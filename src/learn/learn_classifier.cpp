#include "learn/learn_classifier.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"
#include "face/classifier.hpp"
#include "image/encoder.hpp"
#include "learn/familiarity.hpp"
#include "learn/input_encoder.hpp"
#include "learn/jitter.hpp"
#include "learn/preconditioner.hpp"
#include "model/tensor_file.hpp"
#include "nn/prune.hpp"

namespace facedir {
namespace {

// 1-of-n output encoding.
Matrix targets_for(const LabelledInputs& part, const Model& model, const Recipe& recipe) {
  Matrix shares = part.shares;
  if (shares.size() == 0) {
    shares.setZero(std::ssize(part.labels), std::ssize(model.classes));
    for (int row = 0; row < shares.rows(); ++row) shares(row, part.labels[row]) = 1;
  }
  return shares.array() * recipe.high_target + (1 - shares.array()) * recipe.low_target;
}

// A class of one collection that is n times rarer than the commonest is met √n times as often.
std::vector<int> balanced_rows(const LabelledInputs& part) {
  const auto kind_of = [&](std::size_t row) {
    return std::pair(part.labels[row], part.sources.empty() ? 0 : part.sources[row]);
  };
  std::map<std::pair<int, int>, double> counts;
  double most = 0;
  for (std::size_t row = 0; row < part.labels.size(); ++row)
    most = std::max(most, ++counts[kind_of(row)]);
  std::vector<int> rows;
  for (std::size_t row = 0; row < part.labels.size(); ++row) {
    rows.insert(rows.end(), std::lround(std::sqrt(most / counts[kind_of(row)])),
                static_cast<int>(row));
  }
  return rows;
}

void require_well_formed(const LabelledInputs& part, std::size_t classes) {
  const auto is_class = [&](int label) { return label >= 0 && std::cmp_less(label, classes); };
  if (part.inputs.rows() != std::ssize(part.labels) ||
      !std::ranges::all_of(part.labels, is_class) ||
      (!part.labels.empty() && part.inputs.cols() != kClassicInput.size())) {
    throw Error("each picture needs {} inputs and one of the {} classes", kClassicInput.size(),
                classes);
  }
}

Network starting_network(const Recipe& recipe, int classes) {
  Network network{kClassicInput, {}};
  for (const int units : recipe.hidden) network.add(units, Activation::sigmoid);
  network.add(classes, recipe.outputs);
  Random random(recipe.descent.seed);
  // Through two hidden layers, next to no signal gets past weights as small as the book's.
  if (recipe.is_tuned() || recipe.hidden.size() > 1) {
    randomise_by_fan_in(network, random);
    if (recipe.is_tuned()) network.layers[0].weights *= 0.35F;
  } else {
    randomise(network, 0.05F, random);
  }
  return network;
}

// All of the base's weights, but for the outputs of classes that are new to it.
void take_over(Network& network, const std::vector<std::string>& classes, const Model& base) {
  const std::vector<Layer>& learned = base.main().network.layers;
  std::copy(learned.begin(), learned.end() - 1, network.layers.begin());
  for (int unit = 0; unit < std::ssize(classes); ++unit) {
    const auto known = std::ranges::find(base.classes, classes[unit]) - base.classes.begin();
    if (known == std::ssize(base.classes)) continue;
    network.layers.back().weights.col(unit) = learned.back().weights.col(known);
    network.layers.back().bias(unit) = learned.back().bias(known);
  }
}

Fit fit_preconditioned(const Preconditioner& change, Network start, const Examples& training,
                       Examples validation, Descent descent, const StoppingRules& rules,
                       const EpochCallback& callback) {
  for (auto input : validation.inputs.rowwise()) change.apply(input.data());
  descent.augmentation = [&, jitter = descent.augmentation](Random& random, float* input,
                                                            float* target) {
    jitter(random, input, target);
    change.apply(input);
  };
  change.unfold(start.layers[0]);
  Fit result = fit(start, training, validation, descent, rules, callback);
  change.fold(result.network.layers[0]);
  return result;
}

// The least confident 1% of validation answers are called uncertain.
float choose_min_confidence(const Model& model, const Matrix& inputs) {
  constexpr float kCeiling = 0.2F;  // where validation is too easy or too small to tell
  const Classifier classifier(model);
  Classifier::Scratch scratch;
  std::vector<float> confidences;
  for (const auto& input : inputs.rowwise()) {
    confidences.push_back(classifier.classify(input.data(), scratch).confidence);
  }
  std::ranges::sort(confidences);
  return confidences.empty() ? kCeiling : std::min(confidences[confidences.size() / 100], kCeiling);
}

}  // namespace

TrainedClassifier learn_classifier(TrainingSet set, const RecipeChoices& choices,
                                   const LearningObserver& observer) {
  Model model;
  const Input input = input_of(set.encoding);
  model.kind = input == Input::face ? ModelKind::face_crop : ModelKind::whole_frame;
  model.classes = set.classes;
  require_well_formed(set.training, set.classes.size());
  require_well_formed(set.validation, set.classes.size());
  if (set.training.labels.empty()) throw Error("there are no pictures to train on");
  if (set.classes.size() < 2) throw Error("training needs at least two classes");
  if (set.validation.labels.empty() && (choices.prune || choices.validation_error)) {
    throw Error("pruning and a validation error need validation pictures, and there are none");
  }
  Recipe recipe = make_recipe(choices, set.training.inputs);
  // With nothing to stop it early, it runs for as long as it usually takes.
  if (recipe.is_tuned() && set.validation.labels.empty() && !choices.epochs)
    recipe.stopping.epochs /= 6;
  const Examples training{std::move(set.training.inputs), targets_for(set.training, model, recipe)};
  const Examples validation{std::move(set.validation.inputs),
                            targets_for(set.validation, model, recipe)};
  const std::vector<int> mirrored =
      recipe.is_tuned() ? mirror_classes(model.classes, set.task) : std::vector<int>();
  Descent descent = recipe.descent;
  std::optional<Preconditioner> change;
  if (recipe.is_tuned()) {
    const float strength = scarcity_of(training.size());
    descent.augmentation =
        with_mixup(training, make_jitter(input, mirrored, strength), 0.5F * strength * strength);
    descent.rows = balanced_rows(set.training);
    change.emplace(training.inputs, input == Input::frame ? 0.9F : 0);  // a crop is sharp already
  }
  const auto learn = [&](const Network& from, const StoppingRules& rules,
                         const EpochCallback& callback) {
    return change
               ? fit_preconditioned(*change, from, training, validation, descent, rules, callback)
               : fit(from, training, validation, descent, rules, callback);
  };

  Network start = starting_network(recipe, static_cast<int>(model.classes.size()));
  if (choices.base != nullptr) take_over(start, model.classes, *choices.base);
  if (observer.start) observer.start(recipe, start, training);
  Fit result = learn(start, recipe.stopping, observer.epoch);
  if (recipe.prune && result.history.stop_reason != StopReason::interrupted) {
    const auto stops = [&] { return observer.stops_pruning && observer.stops_pruning(); };
    const StoppingRules briefly{std::clamp(recipe.stopping.epochs / 25, 5, 50)};
    const auto retrain = [&](const Network& smaller) {
      return learn(smaller, briefly, [&](const TrainingRun& /*run*/) { return !stops(); }).network;
    };
    result.network =
        prune(result.network, training, validation, recipe.descent.loss, retrain, stops);
    if (stops()) result.history.stop_reason = StopReason::interrupted;
  }

  nlohmann::json settings = nlohmann::json::parse(recipe_settings(recipe));
  settings.update({{"task", name_of(set.task)},
                   {"mirrored", !mirrored.empty()},
                   {"training_pictures", training.size()},
                   {"validation_pictures", validation.size()}});
  model.networks["classifier"] = {result.network, result.history, json_text(settings),
                                  set.encoding};
  if (model.kind == ModelKind::whole_frame) {
    learn_familiarity(model, training.inputs, validation.inputs);
  }
  model.min_confidence = choose_min_confidence(model, validation.inputs);
  return {std::move(model), std::move(recipe)};
}

Task task_of(const Model& model) {
  const nlohmann::json settings = nlohmann::json::parse(model.main().settings);
  const auto task = settings.find("task");
  if (task == settings.end() || !task->is_string()) return Task::direction;
  return named<Task>(task->get<std::string>());
}

}  // namespace facedir
