#include "nn/training_loop.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/simd.hpp"

namespace facedir {
namespace {

void require_convergence(const History& history) {
  constexpr double kHopeless = 1e6;  // times the first epoch's error
  const Epoch& last = history.epochs.back();
  const double error = last.training_error + (last.validation ? last.validation->error : 0);
  const double first = std::min(history.epochs.front().training_error, kHopeless);
  if (!std::isfinite(error) || error > kHopeless * (first + 1e-3)) {
    throw Error("training diverged in epoch {}: the learning rate is too high for this data",
                history.epochs.size());
  }
}

bool is_best_so_far(const History& history) {
  const Epoch& last = history.epochs.back();
  const std::optional<Score> best = history.best_score();
  return !best || !last.validation || last.validation->error < best->error;
}

bool has_stalled(const History& history, const StoppingRules& rules) {
  const auto earlier = std::ssize(history.epochs) - rules.patience;
  if (earlier >= history.best_epoch) return true;
  const std::optional<Score> best = history.best_score();
  return best && rules.min_gain > 0 && earlier > 0 &&
         best->error > (1 - rules.min_gain) * history.epochs[earlier - 1].validation->error;
}

std::optional<StopReason> reason_to_stop(const History& history, const StoppingRules& rules) {
  if (history.epochs.empty()) return std::nullopt;
  const Epoch& last = history.epochs.back();
  const int epochs = static_cast<int>(history.epochs.size());
  if (rules.training_error && last.training_error <= *rules.training_error) {
    return StopReason::training_error;
  }
  if (rules.validation_error && last.validation &&
      last.validation->error <= *rules.validation_error) {
    return StopReason::validation_error;
  }
  if (epochs >= rules.epochs) return StopReason::epochs;
  if (rules.patience > 0 && has_stalled(history, rules)) return StopReason::patience;
  return std::nullopt;
}

}  // namespace

TrainingRun train(Learner& learner, const StoppingRules& rules, const EpochCallback& callback,
                  TrainingRun run) {
  const FlushDenormals flush;
  History& history = run.history;
  std::optional<StopReason> reason = reason_to_stop(history, rules);
  while (!reason) {
    const double training_error = learner.run_epoch();
    history.epochs.push_back({training_error, learner.validate(), learner.training_accuracy()});
    require_convergence(history);
    if (std::ssize(history.epochs) <= rules.warm_up || is_best_so_far(history) ||
        reason_to_stop(history, rules) == StopReason::training_error) {
      history.best_epoch = static_cast<int>(history.epochs.size());
      run.best = learner.snapshot();
    }
    reason = reason_to_stop(history, rules);
    if (callback && !callback(run) && !reason) reason = StopReason::interrupted;
  }
  history.stop_reason = *reason;
  return run;
}

}  // namespace facedir
