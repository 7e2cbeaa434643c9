#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "nn/batch_gradient.hpp"
#include "nn/optimiser.hpp"
#include "nn/symmetry.hpp"
#include "nn/training_loop.hpp"

namespace facedir {

// What a batch learner learns from.
struct Problem {
  std::int64_t epoch_size = 0;  // examples
  int target_size = 0;
  // Writes the example with this number, counted from the start of training. Threads share it.
  std::function<void(std::int64_t number, float* input, float* target)> example;
  Objective objective;
  std::function<int(const Matrix& outputs, const Matrix& targets)> count_right;  // optional
  std::function<std::optional<Score>(const Network&)> validate;
  std::function<void(int epoch, const Network&)> before_epoch;  // optional; epochs count from 0
};

// Calls `work(index, thread)` for each index below a count, and returns when all are done.
using ParallelFor =
    std::function<void(std::size_t count, const std::function<void(std::size_t, int)>& work)>;

struct BatchOptions {
  int batch_size = 32;
  // A batch is cut into shards of this size for the threads. Normalisation sees one shard at a
  // time, so the result does not depend on the number of threads.
  int shard_size = 32;
  int threads = 1;
  ParallelFor parallel_for;  // on that many threads; if empty, the caller does it all
  Optimiser optimiser = Optimiser::momentum;
  StepSize step;
  bool normalise = false;
  bool mixed_precision = false;
  std::vector<float> mirror_signs;  // if given, the weights are tied as MirrorSymmetry says
  // If set, the rate warms up and then falls to zero over this many epochs. Batch normalisation's
  // statistics freeze for the last tenth, so that the weights settle on those they will ship with.
  int schedule_epochs = 0;
  // If set, the network that is validated and kept is a running mean over about this many updates.
  int averaged_steps = 0;
};

// Gradient descent with one update per batch: a few examples, or the whole epoch.
class BatchLearner : public Learner {
 public:
  BatchLearner(Network start, Problem problem, const BatchOptions& options);

  double run_epoch() override;
  std::optional<double> training_accuracy() const override;
  std::optional<Score> validate() override { return problem_.validate(current()); }
  std::function<Network()> snapshot() override {
    return [kept = current()] { return kept; };
  }

  // Everything that training has changed, for checkpoints. After filling it from one, `resume`.
  std::vector<Matrix*> state();
  void resume(int epochs_done);

 private:
  struct Shard {
    std::vector<LayerGradient> gradients;
    double error = 0;
    int right = 0;  // in this epoch
  };
  struct Worker {
    Batch batch;
    BatchGradient gradient;
  };
  struct LayerMoments {
    Moments weights;
    Moments bias;
    Moments gain;
  };

  Network current() const;
  std::int64_t steps_per_epoch() const;
  double run_batch(std::int64_t first, int count);
  void update_layer(std::size_t index, std::size_t shards, StepSize size);

  Problem problem_;
  BatchOptions options_;
  TrainingNetwork model_;
  std::optional<MirrorSymmetry> symmetry_;
  Network average_;
  std::vector<LayerMoments> moments_;
  std::vector<Shard> shards_;
  std::vector<Worker> workers_;
  int epochs_done_ = 0;
  std::int64_t steps_done_ = 0;
};

}  // namespace facedir
