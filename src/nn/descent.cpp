#include "nn/descent.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "nn/incremental_learner.hpp"
#include "nn/product.hpp"

namespace facedir {
namespace {

std::unique_ptr<Learner> make_batch_learner(const Network& start, const Examples& training,
                                            const Examples& validation, const Descent& descent) {
  const auto order = std::make_shared<std::vector<int>>(descent.rows.empty() ? ramp(training.size())
                                                                             : descent.rows);
  Problem problem;
  problem.epoch_size = std::ssize(*order);
  problem.target_size = static_cast<int>(training.targets.cols());
  problem.before_epoch = [&, order](int epoch, const Network& /*network*/) {
    Random(~descent.seed, epoch).shuffle(*order);
  };
  problem.example = [&, order](std::int64_t number, float* input, float* target) {
    const int row = (*order)[number % order->size()];
    std::copy_n(training.inputs.row(row).data(), training.inputs.cols(), input);
    std::copy_n(training.targets.row(row).data(), training.targets.cols(), target);
    Random random(descent.seed, number);
    if (descent.augmentation) descent.augmentation(random, input, target);
  };
  problem.objective = [&](const Matrix& outputs, const Matrix& targets, Matrix& deltas) {
    const ConstValues o(outputs.data(), outputs.size());
    const ConstValues t(targets.data(), targets.size());
    output_error_terms(descent.loss, start.layers.back().activation, o, t,
                       {deltas.data(), deltas.size()});
    return output_error(descent.loss, o, t);
  };
  problem.count_right = count_right;
  problem.validate = [&](const Network& network) -> std::optional<Score> {
    if (validation.size() == 0) return std::nullopt;
    return score(network, descent.loss, validation);
  };
  const auto all = static_cast<int>(order->size());
  const int size = descent.batch_size == kWholeEpoch ? all : std::min(descent.batch_size, all);
  return std::make_unique<BatchLearner>(start, std::move(problem),
                                        BatchOptions{.batch_size = size,
                                                     .shard_size = std::min(size, 96),
                                                     .optimiser = descent.optimiser,
                                                     .step = descent.step,
                                                     .averaged_steps = descent.averaged_steps});
}

void require_match(const Network& network, const Examples& examples) {
  if (examples.inputs.cols() != network.input.size() ||
      examples.targets.cols() != network.output_size() ||
      examples.targets.rows() != examples.size() || examples.size() == 0) {
    throw Error("the examples do not fit the network's inputs and outputs");
  }
}

}  // namespace

Fit fit(const Network& start, const Examples& training, const Examples& validation,
        const Descent& descent, const StoppingRules& rules, const EpochCallback& callback) {
  validate(start);
  require_match(start, training);
  if (validation.size() > 0) require_match(start, validation);
  if (descent.loss == Loss::cross_entropy &&
      start.layers.back().activation != Activation::sigmoid) {
    throw UsageError("cross-entropy needs sigmoid outputs");
  }
  const bool is_textbook = descent.batch_size == 1 && descent.optimiser == Optimiser::momentum &&
                           descent.averaged_steps == 0 && !descent.augmentation &&
                           descent.rows.empty() && start.is_fully_connected();
  const std::unique_ptr<Learner> learner =
      is_textbook ? std::make_unique<IncrementalLearner>(
                        start, training, validation,
                        IncrementalOptions{descent.step, descent.loss, descent.seed})
                  : make_batch_learner(start, training, validation, descent);
  const TrainingRun run = train(*learner, rules, callback);
  Fit result{run.best(), run.history};
  if (!result.network.is_finite()) throw Error("training diverged: the learning rate is too high");
  return result;
}

}  // namespace facedir
