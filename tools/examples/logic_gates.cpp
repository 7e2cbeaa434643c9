// A single perceptron learns AND, OR, NAND and NOR, because a line separates each.

#include <fmt/format.h>

#include "nn/descent.hpp"

using namespace facedir;

int main() {
  const Matrix inputs{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  const std::vector<std::pair<const char*, Matrix>> gates{{"AND", Matrix{{-1, -1, -1, 1}}},
                                                          {"OR", Matrix{{-1, 1, 1, 1}}},
                                                          {"NAND", Matrix{{1, 1, 1, -1}}},
                                                          {"NOR", Matrix{{1, -1, -1, -1}}}};
  Random random(1);
  for (const auto& [name, targets] : gates) {
    Network perceptron{{1, 1, 2}, {}};
    randomise(perceptron.add(1, Activation::threshold), 0.05F, random);
    const Examples table{inputs, targets.transpose()};
    const auto [learned, history] =
        fit(perceptron, table, {}, {.step = {.rate = 0.1F, .momentum = 0}},
            {.epochs = 100, .training_error = 0});
    const Layer& unit = learned.layers[0];
    fmt::print("{:<4} after {:>2} epochs: fires if {:+.2f} {:+.2f} x1 {:+.2f} x2 > 0\n", name,
               history.epochs.size(), unit.bias(0), unit.weights(0), unit.weights(1));
    if (score(learned, Loss::squared_error, table).accuracy < 1) return 1;
  }
}
