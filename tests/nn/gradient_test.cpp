
#include "nn/batch_gradient.hpp"
#include "nn/forward.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("nn");

// The largest gap between the computed slope of E and a central difference, along random
// directions through each array of weights, as a share of the gradient's size.
double gradient_gap(TrainingNetwork model, const Batch& batch, const Objective& objective) {
  Random random(3);
  BatchGradient probe;
  std::vector<LayerGradient> computed;
  std::vector<LayerGradient> unused;
  probe.compute(model, batch, objective, computed);
  double worst = 0;
  for (std::size_t index = 0; index < model.norms.size(); ++index) {
    Layer& layer = model.network.layers[index];
    const LayerGradient& gradient = computed[index];
    for (const auto& [values, downhill] : {std::pair{&layer.weights, &gradient.weights},
                                           {&layer.bias, &gradient.bias},
                                           {&model.norms[index].gain, &gradient.gain}}) {
      for (int trial = 0; trial < 4 && values->size() > 0; ++trial) {
        constexpr float kStep = 4e-3F;
        const Matrix original = *values;
        const Matrix direction = random_matrix(static_cast<int>(values->rows()),
                                               static_cast<int>(values->cols()), random, -1)
                                     .normalized();
        const auto error_at = [&, changed = values](float step) {
          *changed = original + step * direction;
          model.repack(index);
          return probe.compute(model, batch, objective, unused);
        };
        const double numerical = (error_at(-kStep) - error_at(kStep)) / (2 * kStep);
        error_at(0);
        const Matrix slope = downhill->leftCols(values->cols());
        const double typical = std::sqrt(slope.cwiseAbs2().mean());
        worst = std::max(
            worst, std::abs(numerical - slope.cwiseProduct(direction).sum()) / (typical + 0.01));
      }
    }
  }
  return worst;
}

Objective objective_for(Loss loss, Activation activation) {
  return [=](const Matrix& outputs, const Matrix& targets, Matrix& deltas) {
    const ConstValues o(outputs.data(), outputs.size());
    const ConstValues t(targets.data(), targets.size());
    output_error_terms(loss, activation, o, t, {deltas.data(), deltas.size()});
    return output_error(loss, o, t);
  };
}

Batch random_batch(const Network& network, Random& random) {
  return {random_matrix(6, network.input.size(), random, -1),
          random_matrix(6, network.output_size(), random)};
}

TEST_CASE("gradients of dense networks match numerical ones, and a wrong derivative is caught") {
  Random random(4);
  for (const auto& [loss, activation] : {std::pair{Loss::squared_error, Activation::sigmoid},
                                         {Loss::cross_entropy, Activation::sigmoid},
                                         {Loss::squared_error, Activation::linear}}) {
    Network network{{3, 4, 1}, {}};
    network.add(10, Activation::sigmoid).add(5, Activation::sigmoid).add(3, activation);
    randomise(network, 1, random);
    const Batch batch = random_batch(network, random);
    CHECK(gradient_gap({network, false}, batch, objective_for(loss, activation)) < 0.02);
    const Activation other =
        activation == Activation::linear ? Activation::sigmoid : Activation::linear;
    if (loss == Loss::squared_error)
      CHECK(gradient_gap({network, false}, batch, objective_for(loss, other)) > 0.3);
  }
}

TEST_CASE("gradients through convolutions and batch normalisation match numerical ones") {
  Random random(5);
  for (int variant = 0; variant < 6; ++variant) {
    CAPTURE(variant);
    Network network{{7, 6, 1}, {}};
    network.add(8, Activation::relu, {4, 2, 1}).add(16, Activation::relu, {3, 1 + variant % 2, 1});
    if (variant % 2 == 0) network.add(12, Activation::sigmoid);
    network.add(3, Activation::linear, variant % 2 == 0 ? Window{} : Window{1, 1, 0});
    randomise(network, 0.5F, random);
    TrainingNetwork model(network, variant >= 2);
    model.frozen_statistics = variant >= 4;
    const Objective objective = objective_for(Loss::squared_error, Activation::linear);
    CHECK(gradient_gap(model, random_batch(network, random), objective) <
          0.06);  // relus have kinks
  }
}

TEST_CASE("gradients through skip connections match numerical ones, with every instruction set") {
  each_instruction_set([] {
    Random random(24);
    const Objective objective = objective_for(Loss::squared_error, Activation::linear);
    for (const bool normalise : {false, true}) {
      for (const Activation hidden : {Activation::linear, Activation::relu}) {
        Network network = small_graph(5, hidden);
        randomise(network, 0.3F, random);
        CHECK(gradient_gap({network, normalise}, random_batch(network, random), objective) <
              (hidden == Activation::relu ? 0.15 : 0.03));  // relus have kinks
      }
    }
    Network dense{{1, 1, 7}, {}};
    dense.add(6, Activation::sigmoid).add(9, Activation::sigmoid);
    randomise(dense.add(6, Activation::sigmoid, {}, {.shortcut = 1}).add(2, Activation::linear), 1,
              random);
    CHECK(gradient_gap({dense, false}, random_batch(dense, random), objective) < 0.02);
  });
}

TEST_CASE("Winograd's tiles give the gradients of plain products, with every instruction set") {
  Random random(26);
  Network network{{8, 16, 1}, {}};
  network.add(16, Activation::linear, {3, 1, 1}).add(16, Activation::linear, {3, 1, 1}, {{}, 1});
  network.add(32, Activation::linear, {4, 2, 1}).add(5, Activation::linear, {3, 1, 1});
  network.add(70, Activation::linear, {4, 2, 1}, {.input = 2}).add(2, Activation::linear);
  randomise(network, 0.2F, random);
  const Objective objective = objective_for(Loss::squared_error, Activation::linear);
  const Batch batch{random_matrix(7, network.input.size(), random, -1),
                    random_matrix(7, network.output_size(), random)};
  each_instruction_set([&] {
    for (const bool normalise : {false, true}) {
      TrainingNetwork model(network, normalise);
      REQUIRE(std::ranges::count_if(model.winograd, [](const auto& is) { return !!is; }) == 4);
      std::vector<LayerGradient> tiled;
      BatchGradient twice;
      for (int run = 0; run < 2; ++run) twice.compute(model, batch, objective, tiled);
      for (std::size_t index = 0; index < tiled.size(); ++index) {
        model.winograd[index].reset();
        model.repack(index);
      }
      std::vector<LayerGradient> plain;
      BatchGradient().compute(model, batch, objective, plain);
      for (std::size_t index = 0; index < tiled.size(); ++index) {
        CHECK((tiled[index].weights - plain[index].weights).norm() <
              1e-4 * plain[index].weights.norm());
      }
    }
  });
}

TEST_CASE("mixed precision gives the gradients of floats, for odd batches too") {
  Random random(25);
  Network network = small_graph(20, Activation::linear);
  randomise(network, 0.2F, random);
  for (const int examples : {1, 4, 7}) {
    const Batch batch{random_matrix(examples, network.input.size(), random, -1),
                      random_matrix(examples, network.output_size(), random)};
    std::array<std::vector<LayerGradient>, 2> gradients;
    for (const int mixed : {0, 1}) {
      BatchGradient().compute({network, true, mixed == 1}, batch,
                              objective_for(Loss::squared_error, Activation::linear),
                              gradients.at(mixed));
    }
    for (std::size_t index = 0; index < network.layers.size(); ++index) {
      const Matrix& exact = gradients[0][index].weights;
      CHECK((gradients[1][index].weights - exact).norm() < 0.03 * exact.norm());
    }
  }
}

TEST_CASE("folding batch normalisation keeps the outputs") {
  Random random(6);
  Network network{{6, 6, 1}, {}};
  network.add(8, Activation::relu, {3, 1, 1}).add(2, Activation::linear);
  randomise(network, 0.5F, random);
  TrainingNetwork model(network, true);
  model.norms[0] = {random_matrix(1, 8, random), random_matrix(1, 8, random),
                    random_matrix(1, 8, random, 0.2F)};
  model.frozen_statistics = true;
  const Batch batch = random_batch(network, random);
  const Matrix folded = ForwardPass(model.folded()).run(batch.inputs);
  std::vector<LayerGradient> unused;
  const double gap = BatchGradient().compute(
      model, batch,
      [&](const Matrix& outputs, const Matrix&, Matrix&) { return largest_gap(outputs, folded); },
      unused);
  CHECK(gap < 1e-4);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
