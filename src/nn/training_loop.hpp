#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "nn/network.hpp"

namespace facedir {

struct Score {
  double error = 0;     // E per example
  double accuracy = 0;  // 0 to 1
};

// A network and a rule that improves it.
class Learner {
 public:
  virtual ~Learner() = default;

  // One pass over the training examples. Returns E per example, as met during the pass.
  virtual double run_epoch() = 0;

  // The share of those examples that it had right when it met them, if it keeps count.
  virtual std::optional<double> training_accuracy() const = 0;

  // How the present weights do on the validation examples, if there are any.
  virtual std::optional<Score> validate() = 0;

  // The present weights. Assembling them can cost more than an epoch, so that is left for later,
  // while the learner still lives.
  virtual std::function<Network()> snapshot() = 0;

  Network network() {
    const std::function<Network()> assemble = snapshot();
    return assemble();
  }
};

// The lecture's three termination conditions, and early stopping. The first one met ends training.
// The weights that did best on validation are kept, except that a training error that was asked
// for comes with the weights that reached it.
struct StoppingRules {
  int epochs = 1000;
  std::optional<double> training_error;
  std::optional<double> validation_error;
  int patience = 0;     // epochs without a better validation error; 0 waits for ever
  double min_gain = 0;  // for patience, the error must fall by this share to count as better
  int warm_up = 0;      // epochs before the first that may be kept for its validation error
};

enum class StopReason { epochs, patience, training_error, validation_error, interrupted };
constexpr auto names_of(StopReason /*tag*/) {
  return std::array{"epochs", "patience", "training-error", "validation-error", "interrupted"};
}

struct Epoch {
  double training_error = 0;
  std::optional<Score> validation;
  std::optional<double> training_accuracy;
};

struct History {
  std::vector<Epoch> epochs;
  int best_epoch = 0;  // counted from 1
  StopReason stop_reason = StopReason::epochs;

  std::optional<Score> best_score() const {
    return best_epoch > 0 ? epochs[best_epoch - 1].validation : std::nullopt;
  }
};

struct TrainingRun {
  History history;
  std::function<Network()> best;  // the weights after `history.best_epoch`
};

// Called after every epoch; returns false to interrupt.
using EpochCallback = std::function<bool(const TrainingRun&)>;

// Runs epochs until a rule says stop, going on from `run` if that holds earlier ones.
// Throws if the error grows without bound.
TrainingRun train(Learner& learner, const StoppingRules& rules, const EpochCallback& callback = {},
                  TrainingRun run = {});

}  // namespace facedir
