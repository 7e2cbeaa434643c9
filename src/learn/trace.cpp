#include "learn/trace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/names.hpp"
#include "nn/incremental_learner.hpp"

namespace facedir {
namespace {

std::string listed(const std::string& symbol, const Row& values) {
  constexpr Eigen::Index kPerLine = 6;
  std::string text;
  for (Eigen::Index first = 0; first < values.size(); first += kPerLine) {
    const Row some = values.segment(first, std::min(kPerLine, values.size() - first));
    text += fmt::format("  {:<6}{:>+13.6g}\n", first == 0 ? symbol : "", fmt::join(some, ""));
  }
  return text;
}

std::string output_rule(const Recipe& recipe) {
  const bool has_slope =
      recipe.outputs == Activation::sigmoid && recipe.descent.loss == Loss::squared_error;
  return has_slope ? "δ_k = o_k (1 - o_k) (t_k - o_k)" : "δ_k = t_k - o_k";
}

// The bias's change and that of the weight from the strongest input, for every unit.
std::string weight_changes(const Layer& before, const Layer& after, const Row& x) {
  Eigen::Index i = 0;
  x.cwiseAbs().maxCoeff(&i);
  return listed("Δw_j0", after.bias - before.bias) +
         fmt::format("  and for i = {}, the largest input, x_ji = {:.6g}:\n", i + 1, x[i]) +
         listed("Δw_ji", after.weights.row(i) - before.weights.row(i));
}

}  // namespace

std::string trace_update(const Recipe& recipe, const Network& start, const Examples& training) {
  const Examples example{training.inputs.topRows(1), training.targets.topRows(1)};
  const StepSize step = recipe.descent.step;
  IncrementalLearner learner(start, example, {},
                             {step, recipe.descent.loss, std::nullopt, Kernel::plain});
  const double error = learner.run_epoch();
  const Network after = learner.network();
  const std::size_t last = start.layers.size() - 1;
  const auto name = [&](std::size_t layer) {
    return layer == last ? std::string("the output layer")
                         : fmt::format("hidden layer {}", layer + 1);
  };

  std::string text =
      fmt::format("One update: η = {}, α = {}, and an example ⟨x, t⟩ with {} inputs\n", step.rate,
                  step.momentum, start.input.size());
  text += listed("x_1…", example.inputs.leftCols(std::min(6, start.input.size())));
  text += listed("t_k", example.targets) + "\n1. Propagate the input forward\n";
  for (std::size_t layer = 0; layer <= last; ++layer) {
    text += fmt::format("  {} ({} units):\n", name(layer), name_of(start.layers[layer].activation));
    text += listed(layer == last ? "o_k" : "o_h", learner.outputs(layer));
  }
  text += fmt::format("  E = {:.6g}\n\n2. For each output unit, {}\n", error, output_rule(recipe));
  text += listed("δ_k", learner.error_terms(last));
  if (last > 0) text += "\n3. For each hidden unit, δ_h = o_h (1 - o_h) Σ_k w_kh δ_k\n";
  for (std::size_t layer = last; layer-- > 0;) {
    text += fmt::format("  {}:\n", name(layer)) + listed("δ_h", learner.error_terms(layer));
  }
  text += fmt::format(
      "\n{}. Update each weight by Δw_ji = η δ_j x_ji + α Δw_ji(n - 1), where x_j0 = 1 "
      "and Δw_ji(0) = 0\n",
      last > 0 ? 4 : 3);
  for (std::size_t layer = 0; layer <= last; ++layer) {
    const Row x = layer == 0 ? Row(example.inputs) : learner.outputs(layer - 1);
    text += fmt::format("  {}:\n", name(layer));
    text += weight_changes(start.layers[layer], after.layers[layer], x);
  }
  if (recipe.descent.batch_size != 1) text += "Training sums such changes over each batch.\n";
  if (recipe.is_tuned()) text += "The default recipe also rescales each weight's step, by Adam.\n";
  return text + '\n';
}

}  // namespace facedir
