#include <Eigen/Cholesky>

#include "nn/descent.hpp"
#include "nn/incremental_learner.hpp"
#include "nn/prune.hpp"
#include "support/core.hpp"
#include "support/textbook.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("nn");

Network dense_network(int inputs, const std::vector<int>& hidden, int outputs, Activation last,
                      Random& random) {
  Network network{{1, 1, inputs}, {}};
  for (const int units : hidden) network.add(units, Activation::sigmoid);
  randomise(network.add(outputs, last), 0.05F, random);
  return network;
}

TEST_CASE("every kernel ends where the textbook loop does") {
  struct Case {
    int inputs;
    std::vector<int> hidden;
    Activation outputs;
    Loss loss;
    StepSize step;
    int examples;
  };
  Random random(7);
  for (const Case& trial : std::vector<Case>{
           {960, {30}, Activation::sigmoid, Loss::squared_error, {0.3F, 0.3F}, 53},
           {70, {9, 5}, Activation::sigmoid, Loss::cross_entropy, {0.02F, 0.9F}, 49},
           {33, {3}, Activation::linear, Loss::squared_error, {0.05F, 0.5F}, 5},
           {20, {}, Activation::linear, Loss::squared_error, {0.01F, 0}, 24},
           {20, {}, Activation::threshold, Loss::squared_error, {0.1F, 0}, 30},
           {20, {4}, Activation::sigmoid, Loss::squared_error, {0.3F, 0.3F, 0.01F}, 30}}) {
    CAPTURE(trial.inputs);
    const Network start = dense_network(trial.inputs, trial.hidden, 4, trial.outputs, random);
    const Examples training = random_examples(trial.examples, trial.inputs, 4, random);
    const Examples validation = random_examples(7, trial.inputs, 4, random);
    Textbook textbook(start, trial.step, trial.loss);
    for (int step = 0; step < 3 * trial.examples; ++step) {
      textbook.update(training, step % trial.examples, step % trial.examples + 1);
    }
    REQUIRE(largest_difference(start, textbook.network()) > 1e-3);
    for (const Kernel kernel : {Kernel::automatic, Kernel::plain, Kernel::blocked, Kernel::dual}) {
      if (trial.step.weight_decay > 0 && kernel > Kernel::plain) continue;
      each_instruction_set([&] {
        IncrementalLearner learner(start, training, validation,
                                   {trial.step, trial.loss, std::nullopt, kernel});
        for (int epoch = 0; epoch < 3; ++epoch) learner.run_epoch();
        CHECK(largest_difference(learner.network(), textbook.network()) < 2e-5);
        CHECK(
            learner.validate()->error ==
            doctest::Approx(score(textbook.network(), trial.loss, validation).error).epsilon(1e-4));
      });
    }
  }
}

TEST_CASE("an update per epoch sums the examples, and momentum carries the last epoch's total") {
  Random random(8);
  const Network start = dense_network(12, {5}, 3, Activation::sigmoid, random);
  const Examples training = random_examples(130, 12, 3, random);
  const StepSize step{0.02F, 0.8F, 0.1F};
  Textbook textbook(start, step, Loss::squared_error);
  for (int epoch = 0; epoch < 6; ++epoch) textbook.update(training, 0, 130);
  const Fit result =
      fit(start, training, {}, {.batch_size = kWholeEpoch, .step = step}, {.epochs = 6});
  CHECK(largest_difference(result.network, textbook.network()) < 1e-5);
}

TEST_CASE("mini-batches follow the textbook loop, the short last one too") {
  Random random(9);
  const Network start = dense_network(12, {5}, 3, Activation::sigmoid, random);
  const Examples one = random_examples(1, 12, 3, random);  // copies, so that order cannot matter
  const Examples training{one.inputs.replicate(10, 1), one.targets.replicate(10, 1)};
  Textbook textbook(start, {}, Loss::squared_error);
  for (const int size : {4, 4, 2, 4, 4, 2}) textbook.update(training, 0, size);
  const Fit result = fit(start, training, {}, {.batch_size = 4}, {.epochs = 2});
  CHECK(largest_difference(result.network, textbook.network()) < 1e-5);
}

TEST_CASE("the delta rule reaches the least-squares solution") {
  Random random(10);
  const Examples data = random_examples(40, 3, 2, random);
  Eigen::MatrixXd x(40, 4);
  x << data.inputs.cast<double>(), Eigen::VectorXd::Ones(40);
  const Eigen::MatrixXd solution =
      (x.transpose() * x).llt().solve(x.transpose() * data.targets.cast<double>());
  const Network start = dense_network(3, {}, 2, Activation::linear, random);
  Network expected = start;
  expected.layers[0].weights = solution.topRows(3).cast<float>();
  expected.layers[0].bias = solution.bottomRows(1).cast<float>();
  const Fit batch =
      fit(start, data, {}, {.batch_size = kWholeEpoch, .step = {0.02F, 0}}, {.epochs = 1000});
  CHECK(largest_difference(batch.network, expected) < 1e-4);
  CHECK(largest_difference(fit(start, data, {}, {.step = {0.005F, 0}}, {.epochs = 1500}).network,
                           expected) < 0.01);
  for (const int batch_size : {1, kWholeEpoch}) {
    CHECK_HAS(error_of([&] {
                fit(start, data, {}, {.batch_size = batch_size, .step = {5, 0}}, {});
              }),
              "diverged");
  }
}

// Its validation errors are given, and its "network" has as many inputs as epochs have run.
class ScriptedLearner : public Learner {
 public:
  double run_epoch() override { return 1.0 / ++epochs_; }
  std::optional<double> training_accuracy() const override { return std::nullopt; }
  std::optional<Score> validate() override { return Score{kErrors.at(epochs_ - 1), 0}; }
  std::function<Network()> snapshot() override {
    return [epochs = epochs_] { return Network{{1, 1, epochs}, {}}; };
  }

 private:
  static constexpr std::array kErrors{0.9, 0.5, 0.6, 0.3, 0.4, 0.5, 0.6, 0.7};
  int epochs_ = 0;
};

TEST_CASE("each stopping rule ends training at the right epoch, with the right weights") {
  const auto check = [](const StoppingRules& rules, StopReason reason, int epochs, int kept,
                        const EpochCallback& callback) {
    ScriptedLearner learner;
    const TrainingRun run = train(learner, rules, callback);
    CHECK(run.history.stop_reason == reason);
    CHECK(std::ssize(run.history.epochs) == epochs);
    CHECK(run.history.best_epoch == kept);
    CHECK(run.best().input.channels == kept);
  };
  check({.epochs = 8}, StopReason::epochs, 8, 4, {});
  check({.patience = 1}, StopReason::patience, 3, 2, {});
  check({.patience = 3}, StopReason::patience, 7, 4, {});
  check({.patience = 3, .min_gain = 0.5}, StopReason::patience, 5, 4, {});
  check({.patience = 1, .warm_up = 3}, StopReason::patience, 5, 4, {});
  check({.training_error = 0.2}, StopReason::training_error, 5, 5, {});
  check({.validation_error = 0.35}, StopReason::validation_error, 4, 4, {});
  check({}, StopReason::interrupted, 3, 2,
        [](const TrainingRun& run) { return run.history.epochs.size() < 3; });
}

TEST_CASE("pruning removes copies of a unit, and keeps the two that XOR needs") {
  Examples exclusive{Matrix(4, 2), Matrix(4, 1)};
  exclusive.inputs << 0, 0, 0, 1, 1, 0, 1, 1;
  exclusive.targets << 0, 1, 1, 0;
  Network network{{1, 1, 2}, {}};
  network.add(5, Activation::sigmoid).add(1, Activation::sigmoid);
  network.layers[0].weights.setConstant(20);
  network.layers[0].bias << -10, -10, -30, -10, -30;  // OR three times, AND twice
  network.layers[1].weights << 4, 4, -6, 4, -6;
  network.layers[1].bias << -6;
  const Network pruned = prune(network, exclusive, exclusive, Loss::squared_error,
                               [](const Network& same) { return same; });
  CHECK(pruned.widths() == std::vector{2, 2, 1});
  CHECK(score(pruned, Loss::squared_error, exclusive).accuracy == 1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
