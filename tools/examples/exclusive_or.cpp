// No line separates XOR, so a perceptron never settles. With a hidden layer it is learned.

#include <fmt/format.h>

#include "nn/descent.hpp"
#include "nn/forward.hpp"

using namespace facedir;

int main() {
  const Matrix inputs{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  Random random(1);

  Network perceptron{{1, 1, 2}, {}};
  randomise(perceptron.add(1, Activation::threshold), 0.05F, random);
  const Examples signs{inputs, Matrix{{-1, 1, 1, -1}}.transpose()};
  const Fit flat =
      fit(perceptron, signs, {}, {.step = {0.1F, 0}}, {.epochs = 1000, .training_error = 0});
  const double flat_accuracy = score(flat.network, Loss::squared_error, signs).accuracy;
  fmt::print("perceptron: {} of 4 right after {} epochs\n", 4 * flat_accuracy,
             flat.history.epochs.size());

  Network layered{{1, 1, 2}, {}};
  randomise(layered.add(3, Activation::sigmoid).add(1, Activation::sigmoid), 0.5F, random);
  const Examples table{inputs, Matrix{{0.1F, 0.9F, 0.9F, 0.1F}}.transpose()};
  const Fit deep =
      fit(layered, table, {}, {.step = {0.5F, 0.9F}}, {.epochs = 20000, .training_error = 1e-4});
  fmt::print("2-3-1 network after {} epochs:\n", deep.history.epochs.size());
  const Matrix outputs = ForwardPass(deep.network).run(inputs);
  for (int row = 0; row < 4; ++row) {
    fmt::print("  {} XOR {} = {:.2f}\n", inputs(row, 0), inputs(row, 1), outputs(row));
  }
  return flat_accuracy < 1 && (outputs - table.targets).cwiseAbs().maxCoeff() < 0.1F ? 0 : 1;
}
