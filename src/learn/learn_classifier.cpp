#include "learn/learn_classifier.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"
#include "face/classifier.hpp"
#include "image/encoder.hpp"
#include "learn/familiarity.hpp"
#include "learn/jitter.hpp"
#include "model/tensor_file.hpp"
#include "nn/prune.hpp"

namespace facedir {
namespace {

// 1-of-n output encoding.
Matrix targets_for(const std::vector<int>& labels, const Model& model, const Recipe& recipe) {
  Matrix targets =
      Matrix::Constant(std::ssize(labels), std::ssize(model.classes), recipe.low_target);
  for (int row = 0; row < targets.rows(); ++row) targets(row, labels[row]) = recipe.high_target;
  return targets;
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

// The tuned recipe descends on inputs that are centred and scaled, which goes much faster. The
// shift and scale are then folded into the first layer, so the network still takes pixels in [0,1].
Fit fit_centred(Network start, const Examples& training, Examples validation, Descent descent,
                const StoppingRules& rules, const EpochCallback& callback) {
  const Row mean = training.inputs.colwise().mean();
  const float deviation = std::sqrt((training.inputs.rowwise() - mean).cwiseAbs2().mean());
  constexpr float kDeviation = 0.07F;  // small, so that the first layer learns slower than the next
  const float scale = kDeviation / std::max(deviation, 0.05F);
  if (validation.size() > 0) validation.inputs = (validation.inputs.rowwise() - mean) * scale;
  descent.augmentation = [&, jitter = descent.augmentation](Random& random, float* input,
                                                            float* target) {
    jitter(random, input, target);
    Eigen::Map<Row> pixels(input, mean.size());
    pixels = (pixels - mean) * scale;
  };
  start.layers[0].bias += mean.lazyProduct(start.layers[0].weights);
  start.layers[0].weights /= scale;
  Fit result = fit(start, training, validation, descent, rules, callback);
  Layer& first = result.network.layers[0];
  first.weights *= scale;
  first.bias -= mean.lazyProduct(first.weights);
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
  model.kind = set.input == Input::face ? ModelKind::face_crop : ModelKind::whole_frame;
  model.classes = set.classes;
  require_well_formed(set.training, set.classes.size());
  require_well_formed(set.validation, set.classes.size());
  if (set.training.labels.empty()) throw Error("there are no pictures to train on");
  if (set.classes.size() < 2) throw Error("training needs at least two classes");
  if (set.validation.labels.empty() && (choices.prune || choices.validation_error)) {
    throw Error("pruning and a validation error need validation pictures, and there are none");
  }
  Recipe recipe = make_recipe(choices, set.training.inputs);
  const Examples training{std::move(set.training.inputs),
                          targets_for(set.training.labels, model, recipe)};
  const Examples validation{std::move(set.validation.inputs),
                            targets_for(set.validation.labels, model, recipe)};
  const std::vector<int> mirrored =
      recipe.is_tuned() ? mirror_classes(model.classes, set.task) : std::vector<int>();
  Descent descent = recipe.descent;
  if (recipe.is_tuned())
    descent.augmentation = with_mixup(training, make_jitter(set.input, mirrored));

  const auto learn = [&](const Network& from, const StoppingRules& rules, const auto& callback) {
    return recipe.is_tuned() ? fit_centred(from, training, validation, descent, rules, callback)
                             : fit(from, training, validation, descent, rules, callback);
  };
  const Network start = starting_network(recipe, static_cast<int>(model.classes.size()));
  if (observer.start) observer.start(recipe, start, training);
  Fit result = learn(start, recipe.stopping, observer.epoch);
  if (recipe.prune && result.history.stop_reason != StopReason::interrupted) {
    StoppingRules briefly;
    briefly.epochs = std::max(recipe.stopping.epochs / 25, 5);
    result.network = prune(
        result.network, training, validation, recipe.descent.loss,
        [&](const Network& smaller) { return learn(smaller, briefly, EpochCallback()).network; });
  }

  nlohmann::json settings = nlohmann::json::parse(recipe_settings(recipe));
  settings.update({{"task", name_of(set.task)},
                   {"mirrored", !mirrored.empty()},
                   {"training_pictures", training.size()},
                   {"validation_pictures", validation.size()}});
  model.networks["classifier"] = {result.network, result.history, json_text(settings),
                                  set.input == Input::face ? kCropEncoding : kFrameEncoding};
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
