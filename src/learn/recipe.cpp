#include "learn/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"
#include "model/tensor_file.hpp"

namespace facedir {
namespace {

RecipeName chosen_name(const RecipeChoices& choices) {
  const bool is_textbook = choices.rule != Rule::backprop || choices.batch_size == 1 ||
                           choices.batch_size == kWholeEpoch || choices.momentum;
  return choices.name.value_or(is_textbook ? RecipeName::book : RecipeName::tuned);
}

Recipe tuned_recipe(int examples) {
  Recipe recipe;
  recipe.name = RecipeName::tuned;
  recipe.low_target = 0.04F;
  recipe.high_target = 0.96F;
  recipe.descent.loss = Loss::cross_entropy;
  recipe.descent.batch_size = 48;
  recipe.descent.optimiser = Optimiser::adam;
  recipe.descent.step = {0.025F, 0.9F, 0.03F};
  recipe.descent.averaged_steps = 1500;
  // A large set needs less decay and finer steps. The limit of epochs is only a safeguard.
  const float scarcity = scarcity_of(examples);
  recipe.descent.step.rate = std::min(recipe.descent.step.rate, 0.04F * (scarcity * scarcity));
  recipe.descent.step.weight_decay *= scarcity;
  recipe.stopping.patience = std::clamp(130'000 / examples, 10, 700);
  recipe.stopping.min_gain = 0.02 * scarcity * scarcity;
  recipe.stopping.epochs = 20 * recipe.stopping.patience;
  return recipe;
}

// A batch's changes are summed, as in the lecture, so a larger batch needs a smaller rate.
Recipe textbook_recipe(const RecipeChoices& choices, const Matrix& inputs) {
  const int examples = static_cast<int>(inputs.rows());
  const int asked = choices.batch_size.value_or(1);
  const auto batch =
      static_cast<float>(asked == kWholeEpoch ? examples : std::min(asked, examples));
  Recipe recipe;
  recipe.rule = choices.rule;
  recipe.stopping.epochs = batch > 64 ? 2000 : 1000;
  recipe.stopping.patience = batch > 64 ? 400 : 200;
  StepSize& step = recipe.descent.step;
  if (choices.rule == Rule::backprop) {
    // Without the sigmoid's slope, error terms are several times larger.
    const bool is_steep =
        choices.loss == Loss::cross_entropy || choices.outputs == Activation::linear;
    step.rate = std::min(0.3F, (batch > 64 ? 1.5F : 3) / batch) / (is_steep ? 10.0F : 1.0F);
    if (batch > 64) step.momentum = 0.9F;
    return recipe;
  }
  recipe.hidden.clear();
  step.momentum = 0;
  if (choices.rule == Rule::perceptron) {
    recipe.outputs = Activation::threshold;
    recipe.low_target = -1;
    recipe.high_target = 1;
    recipe.stopping = {1000, 0.0, std::nullopt, 0};
    step.rate = 0.1F;
  } else {
    recipe.outputs = Activation::linear;
    recipe.low_target = 0;
    recipe.high_target = 1;
    // Descent on a linear unit is stable below a rate of 2 / Σ |x|², summed over a batch.
    const float length = inputs.rowwise().squaredNorm().mean() + 1;
    step.rate = (batch > 4 ? 1.0F : 0.15F) / (batch * length);
    if (batch > 64) recipe.stopping.epochs = 4000;
  }
  return recipe;
}

// The same choices for a new network of the base's kind.
RecipeChoices following_base(RecipeChoices choices) {
  const TrainedNetwork& trained = std::exchange(choices.base, nullptr)->main();
  const RecipeChoices before = choices_from_settings(trained.settings);
  choices.rule = before.rule;
  if (!choices.name)
    choices.name = chosen_name(choices) == RecipeName::book ? RecipeName::book : before.name;
  if (before.rule != Rule::backprop) return choices;
  const std::vector<int> widths = trained.network.widths();  // which pruning may have changed
  choices.hidden.emplace(widths.begin() + 1, widths.end() - 1);
  choices.outputs = before.outputs;
  if (!choices.loss && choices.name == before.name) choices.loss = before.loss;
  return choices;
}

template <typename Field, typename Value>
void override_with(Field& field, const std::optional<Value>& choice) {
  if (choice) field = *choice;
}

}  // namespace

float scarcity_of(int examples) {
  return std::clamp(std::pow(1000.0F / static_cast<float>(examples), 0.25F), 0.3F, 1.0F);
}

void check_choices(const RecipeChoices& choices) {
  if (choices.base != nullptr) {
    if (!choices.base->networks.contains("classifier")) {
      throw UsageError("the model to start from is no 960-input network, so needs its own recipe");
    }
    if (choices.hidden || choices.outputs || choices.rule != Rule::backprop) {
      throw UsageError("the model to start from sets the hidden layers, outputs and learner");
    }
    return check_choices(following_base(choices));
  }
  if (choices.name == RecipeName::tuned && choices.momentum >= 1) {
    throw UsageError("the default recipe's momentum is a running mean's, and must be below 1");
  }
  if (choices.prune && choices.hidden && choices.hidden->empty()) {
    throw UsageError("pruning removes hidden units, and there are none");
  }
  if (choices.outputs == Activation::linear && choices.loss == Loss::cross_entropy) {
    throw UsageError("cross-entropy needs sigmoid outputs");
  }
  const auto is_absurd = [](int units) { return units < 1 || units > 4096; };
  if (choices.hidden &&
      (choices.hidden->size() > 8 || std::ranges::any_of(*choices.hidden, is_absurd))) {
    throw UsageError("a network can have up to 8 hidden layers, of 1 to 4096 units");
  }
  if (choices.epochs.value_or(1) < 1 || choices.batch_size.value_or(1) < 0) {
    throw UsageError("epochs and batches cannot be empty");
  }
  if (choices.rule == Rule::backprop) return;
  if (choices.hidden || choices.outputs || choices.loss || choices.prune ||
      choices.name == RecipeName::tuned) {
    throw UsageError(
        "the {} learner has one layer of fixed units: hidden layers, outputs, loss, "
        "pruning and the default recipe are for backprop",
        name_of(choices.rule));
  }
  if (choices.rule == Rule::perceptron && choices.batch_size.value_or(1) != 1) {
    throw UsageError("the perceptron rule learns one example at a time");
  }
}

Recipe make_recipe(const RecipeChoices& asked, const Matrix& inputs) {
  check_choices(asked);
  const RecipeChoices choices = asked.base != nullptr ? following_base(asked) : asked;
  if (choices.name == RecipeName::finder || choices.name == RecipeName::pose) {
    throw UsageError("the {} recipe does not train a 960-input network", name_of(*choices.name));
  }
  Recipe recipe = chosen_name(choices) == RecipeName::tuned
                      ? tuned_recipe(static_cast<int>(inputs.rows()))
                      : textbook_recipe(choices, inputs);
  Descent& descent = recipe.descent;
  if (choices.hidden) recipe.hidden = std::vector(*choices.hidden);  // moved, or GCC 14 warns
  override_with(recipe.outputs, choices.outputs);
  if (recipe.outputs == Activation::linear) descent.loss = Loss::squared_error;
  override_with(descent.loss, choices.loss);
  override_with(descent.batch_size, choices.batch_size);
  override_with(descent.step.rate, choices.rate);
  override_with(descent.step.momentum, choices.momentum);
  override_with(descent.step.weight_decay, choices.weight_decay);
  override_with(recipe.stopping.epochs, choices.epochs);
  // Someone who names an error to reach does not want patience to give up first.
  if (choices.training_error || choices.validation_error) recipe.stopping.patience = 0;
  override_with(recipe.stopping.patience, choices.patience);
  if (choices.patience) recipe.stopping.min_gain = choices.min_gain.value_or(0);
  override_with(recipe.stopping.training_error, choices.training_error);
  override_with(recipe.stopping.validation_error, choices.validation_error);
  // On a few odd validation pictures, a network that has barely started can have the least error.
  if (recipe.is_tuned()) recipe.stopping.warm_up = recipe.stopping.patience / 2;
  descent.seed = choices.seed;
  recipe.prune = choices.prune;
  return recipe;
}

std::string recipe_settings(const Recipe& recipe) {
  const Descent& descent = recipe.descent;
  nlohmann::json settings{{"recipe", name_of(recipe.name)},
                          {"learner", name_of(recipe.rule)},
                          {"hidden", recipe.hidden},
                          {"outputs", name_of(recipe.outputs)},
                          {"targets", {tidy(recipe.low_target), tidy(recipe.high_target)}},
                          {"loss", name_of(descent.loss)},
                          {"batch", descent.batch_size},
                          {"optimiser", name_of(descent.optimiser)},
                          {"rate", tidy(descent.step.rate)},
                          {"momentum", tidy(descent.step.momentum)},
                          {"weight_decay", tidy(descent.step.weight_decay)},
                          {"epochs", recipe.stopping.epochs},
                          {"patience", recipe.stopping.patience},
                          {"min_gain", tidy(static_cast<float>(recipe.stopping.min_gain))},
                          {"prune", recipe.prune},
                          {"seed", descent.seed}};
  if (const auto error = recipe.stopping.training_error) settings["stop_training_error"] = *error;
  if (const auto error = recipe.stopping.validation_error)
    settings["stop_validation_error"] = *error;
  return json_text(settings);
}

RecipeChoices choices_from_settings(const std::string& settings) try {
  const nlohmann::json given = nlohmann::json::parse(settings);
  const auto text = [&](const char* key) { return given.at(key).get<std::string>(); };
  RecipeChoices choices;
  choices.name = named<RecipeName>(text("recipe"));
  choices.rule = named<Rule>(text("learner"));
  if (choices.rule == Rule::backprop) {
    choices.hidden = given.at("hidden").get<std::vector<int>>();
    choices.outputs = named<Activation>(text("outputs"));
    choices.loss = named<Loss>(text("loss"));
  }
  choices.batch_size = given.at("batch").get<int>();
  choices.rate = given.at("rate").get<float>();
  choices.momentum = given.at("momentum").get<float>();
  choices.weight_decay = given.at("weight_decay").get<float>();
  choices.epochs = given.at("epochs").get<int>();
  choices.patience = given.at("patience").get<int>();
  if (given.contains("stop_training_error")) {
    choices.training_error = given.at("stop_training_error").get<double>();
  }
  if (given.contains("stop_validation_error")) {
    choices.validation_error = given.at("stop_validation_error").get<double>();
  }
  choices.min_gain = given.value("min_gain", 0.0);
  choices.prune = given.at("prune");
  choices.seed = given.at("seed");
  return choices;
} catch (const nlohmann::json::exception&) {
  throw Error("the model does not say how to train a 960-input network");
}

}  // namespace facedir
