#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "nn/descent.hpp"

namespace facedir {

enum class RecipeName { tuned, book, finder, pose };
constexpr auto names_of(RecipeName /*tag*/) {
  return std::array{"default", "book", "finder", "pose"};
}

enum class Rule { backprop, perceptron, delta };
constexpr auto names_of(Rule /*tag*/) { return std::array{"backprop", "perceptron", "delta"}; }

// What a user asks of a 960-input network. Whatever is left open comes from the recipe.
struct RecipeChoices {
  std::optional<RecipeName> name;
  Rule rule = Rule::backprop;
  std::optional<std::vector<int>> hidden;
  std::optional<Activation> outputs;
  std::optional<Loss> loss;
  std::optional<int> batch_size;
  std::optional<float> rate;
  std::optional<float> momentum;
  std::optional<float> weight_decay;
  std::optional<int> epochs;
  std::optional<int> patience;
  std::optional<double> training_error;
  std::optional<double> validation_error;
  bool prune = false;
  std::uint64_t seed = 1;
  std::optional<double> min_gain;
  const Model* base = nullptr;  // to go on training: it sets the layers, and the recipe's default
};

// Every setting of one training run.
struct Recipe {
  RecipeName name = RecipeName::book;
  Rule rule = Rule::backprop;
  std::vector<int> hidden{30};
  Activation outputs = Activation::sigmoid;
  float low_target = 0.1F;
  float high_target = 0.9F;
  Descent descent;
  StoppingRules stopping;
  bool prune = false;

  bool is_tuned() const { return name == RecipeName::tuned; }
};

// 1 for up to 1,000 examples, and less for more: how much a network must be kept from memorising.
float scarcity_of(int examples);

// Throws UsageError if the choices contradict each other.
void check_choices(const RecipeChoices& choices);

// Some defaults depend on the number and size of the training `inputs`.
Recipe make_recipe(const RecipeChoices& choices, const Matrix& inputs);

// For the model file, as a JSON object; and back, to train another network the same way.
std::string recipe_settings(const Recipe& recipe);
RecipeChoices choices_from_settings(const std::string& settings);

}  // namespace facedir
