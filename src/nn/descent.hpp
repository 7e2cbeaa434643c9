#pragma once

#include <memory>

#include "nn/batch_learner.hpp"
#include "nn/examples.hpp"

namespace facedir {

constexpr int kWholeEpoch = 0;

// Changes a copy of a training example before it is learned.
using Augmentation = std::function<void(Random& random, float* input, float* target)>;

// How to learn from a fixed set of examples.
struct Descent {
  Loss loss = Loss::squared_error;
  int batch_size = 1;  // examples per update, or kWholeEpoch
  Optimiser optimiser = Optimiser::momentum;
  StepSize step;
  int averaged_steps = 0;  // see BatchOptions
  std::uint64_t seed = 1;  // for the order of examples, new in each epoch, and for augmentation
  Augmentation augmentation;
  std::vector<int> rows;  // the examples of an epoch, where some come more than once
};

struct Fit {
  Network network;
  History history;
};

// Trains `start` with the learner that suits the descent. `validation` may be empty.
Fit fit(const Network& start, const Examples& training, const Examples& validation,
        const Descent& descent, const StoppingRules& rules, const EpochCallback& callback = {});

}  // namespace facedir
