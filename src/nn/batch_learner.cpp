#include "nn/batch_learner.hpp"

#include <algorithm>
#include <utility>

#include "nn/lanes.hpp"
#include "system/parallel.hpp"

namespace facedir {
namespace {

int pieces(std::int64_t total, int piece) { return static_cast<int>((total + piece - 1) / piece); }

// The share of the full rate, at a point between the start (0) and the end (1) of training.
float scheduled_rate(float progress) {
  constexpr float kWarmUp = 0.02F;
  constexpr float kCoolDown = 0.75F;
  return std::clamp(std::min(progress / kWarmUp, (1 - progress) / kCoolDown), 0.002F, 1.0F);
}

template <typename Source>
void move_toward(Matrix& running, const Source& value, float share) {
  running += share * (value.leftCols(running.cols()) - running);
}

}  // namespace

BatchLearner::BatchLearner(Network start, Course course, const BatchOptions& options)
    : course_(std::move(course)),
      options_(options),
      trainee_(std::move(start), options.normalise),
      shards_(pieces(options.batch_size, options.shard_size)) {
  if (options.averaged_steps > 0) average_ = trainee_.folded();
  for (std::size_t index = 0; index < trainee_.normalisers.size(); ++index) {
    const Layer& layer = trainee_.network.layers[index];
    moments_.push_back(
        {Moments(layer.weights), Moments(layer.bias), Moments(trainee_.normalisers[index].gain)});
  }
}

double BatchLearner::run_epoch() {
  if (course_.before_epoch) course_.before_epoch(epochs_done_, network());
  const std::int64_t start = epochs_done_ * course_.epoch_size;
  double error = 0;
  for (std::int64_t done = 0; done < course_.epoch_size; done += options_.batch_size) {
    const auto count = std::min<std::int64_t>(options_.batch_size, course_.epoch_size - done);
    error += run_batch(start + done, static_cast<int>(count));
  }
  ++epochs_done_;
  return error / static_cast<double>(course_.epoch_size);
}

double BatchLearner::run_batch(std::int64_t first, int count) {
  ++steps_done_;
  StepSize size = options_.step;
  if (options_.schedule_epochs > 0) {
    const float progress = static_cast<float>(steps_done_) /
                           static_cast<float>(options_.schedule_epochs * steps_per_epoch());
    size.rate *= scheduled_rate(progress);
    trainee_.frozen_statistics = progress > 0.9F;
  }

  const int shards = pieces(count, options_.shard_size);
  parallel_for(shards, options_.threads, [&](std::size_t index) {
    const FlushDenormals flush;
    Shard& shard = shards_[index];
    const int offset = static_cast<int>(index) * options_.shard_size;
    const int rows = std::min(options_.shard_size, count - offset);
    shard.batch.inputs.resize(rows, trainee_.network.input.size());
    shard.batch.targets.resize(rows, course_.target_size);
    for (int row = 0; row < rows; ++row) {
      course_.example(first + offset + row, shard.batch.inputs.row(row).data(),
                      shard.batch.targets.row(row).data());
    }
    shard.error = shard.gradient.compute(trainee_, shard.batch, course_.objective);
  });
  // Last layers first: they are the largest, so the threads finish together.
  parallel_for(moments_.size(), shards > 1 ? options_.threads : 1, [&](std::size_t index) {
    const FlushDenormals flush;
    update_layer(moments_.size() - 1 - index, shards, size);
  });

  double error = 0;
  for (int index = 0; index < shards; ++index) error += shards_[index].error;
  return error;
}

void BatchLearner::update_layer(std::size_t index, std::size_t shards, StepSize size) {
  Layer& layer = trainee_.network.layers[index];
  Normaliser& normaliser = trainee_.normalisers[index];
  LayerGradient& total = shards_[0].gradient.layers()[index];
  for (std::size_t shard = 0; shard < shards; ++shard) {
    const LayerGradient& part = shards_[shard].gradient.layers()[index];
    if (normaliser.is_used() && !trainee_.frozen_statistics) {
      const float share = std::max(0.005F, 1 / static_cast<float>(steps_done_));
      move_toward(normaliser.mean, part.mean, share);
      move_toward(normaliser.variance, part.variance, share);
    }
    if (shard == 0) continue;
    total.weights += part.weights;
    total.bias += part.bias;
    total.gain += part.gain;
  }

  // Muon suits the weights between hidden layers only.
  const Optimiser plain =
      options_.optimiser == Optimiser::muon ? Optimiser::adam : options_.optimiser;
  const bool is_inner = index > 0 && index + 1 < moments_.size();
  LayerMoments& moments = moments_[index];
  optimise(is_inner ? options_.optimiser : plain, size, steps_done_, total.weights, moments.weights,
           layer.weights);
  size.weight_decay = 0;
  optimise(plain, size, steps_done_, total.bias, moments.bias, layer.bias);
  if (normaliser.is_used()) {
    optimise(plain, size, steps_done_, total.gain, moments.gain, normaliser.gain);
  }
  trainee_.repack(index);

  if (options_.averaged_steps > 0) {
    const auto span = std::min<std::int64_t>(options_.averaged_steps, steps_done_ / 4 + 1);
    move_toward(average_.layers[index].weights, layer.weights, 1 / static_cast<float>(span));
    move_toward(average_.layers[index].bias, layer.bias, 1 / static_cast<float>(span));
  }
}

Network BatchLearner::network() const {
  return options_.averaged_steps > 0 ? average_ : trainee_.folded();
}

std::int64_t BatchLearner::steps_per_epoch() const {
  return pieces(course_.epoch_size, options_.batch_size);
}

std::vector<Matrix*> BatchLearner::state() {
  std::vector<Matrix*> matrices;
  for (Network* network : {&trainee_.network, &average_}) {
    for (Layer& layer : network->layers) {
      matrices.insert(matrices.end(), {&layer.weights, &layer.bias});
    }
  }
  for (Normaliser& normaliser : trainee_.normalisers) {
    matrices.insert(matrices.end(), {&normaliser.gain, &normaliser.mean, &normaliser.variance});
  }
  for (LayerMoments& layer : moments_) {
    for (Moments* moments : {&layer.weights, &layer.bias, &layer.gain}) {
      matrices.insert(matrices.end(), {&moments->velocity, &moments->square});
    }
  }
  return matrices;
}

void BatchLearner::resume(int epochs_done) {
  epochs_done_ = epochs_done;
  steps_done_ = epochs_done * steps_per_epoch();
  for (std::size_t index = 0; index < moments_.size(); ++index) trainee_.repack(index);
}

}  // namespace facedir
