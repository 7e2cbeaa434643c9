#include "nn/batch_learner.hpp"

#include <algorithm>
#include <utility>

#include "base/simd.hpp"

namespace facedir {
namespace {

int pieces(std::int64_t total, int piece) { return static_cast<int>((total + piece - 1) / piece); }

// The share of the full rate, at a point between the start (0) and the end (1) of training.
float scheduled_rate(float progress) {
  constexpr float kWarmUp = 0.02F;
  constexpr float kCoolDown = 0.75F;
  return std::clamp(std::min(progress / kWarmUp, (1 - progress) / kCoolDown), 0.002F, 1.0F);
}

// `values` has the same shape, or is one padded row.
void move_toward(Matrix& running, const Matrix& values, float share) {
  vectorised_loop(running.size(), [=, mean = running.data(), value = values.data()](auto at) {
    mean[at] += share * (value[at] - mean[at]);
  });
}

}  // namespace

BatchLearner::BatchLearner(Network start, Problem problem, const BatchOptions& options)
    : problem_(std::move(problem)),
      options_(options),
      model_(std::move(start), options.normalise, options.mixed_precision),
      shards_(pieces(options.batch_size, options.shard_size)),
      workers_(options.threads) {
  if (!options_.parallel_for) {
    options_.parallel_for = [](std::size_t count, const auto& work) {
      for (std::size_t index = 0; index < count; ++index) work(index, 0);
    };
  }
  if (!options.mirror_signs.empty()) {
    symmetry_.emplace(model_.network, options.mirror_signs).tie(model_.network);
    resume(0);
  }
  if (options.averaged_steps > 0) average_ = model_.folded();
  for (std::size_t index = 0; index < model_.norms.size(); ++index) {
    const Layer& layer = model_.network.layers[index];
    moments_.push_back(
        {Moments(layer.weights), Moments(layer.bias), Moments(model_.norms[index].gain)});
  }
}

double BatchLearner::run_epoch() {
  if (problem_.before_epoch) problem_.before_epoch(epochs_done_, current());
  const std::int64_t start = epochs_done_ * problem_.epoch_size;
  for (Shard& shard : shards_) shard.right = 0;
  double error = 0;
  for (std::int64_t done = 0; done < problem_.epoch_size; done += options_.batch_size) {
    const auto count = std::min<std::int64_t>(options_.batch_size, problem_.epoch_size - done);
    error += run_batch(start + done, static_cast<int>(count));
  }
  ++epochs_done_;
  return error / static_cast<double>(problem_.epoch_size);
}

std::optional<double> BatchLearner::training_accuracy() const {
  if (!problem_.count_right) return std::nullopt;
  double right = 0;
  for (const Shard& shard : shards_) right += shard.right;
  return right / static_cast<double>(problem_.epoch_size);
}

double BatchLearner::run_batch(std::int64_t first, int count) {
  ++steps_done_;
  StepSize size = options_.step;
  if (options_.schedule_epochs > 0) {
    const float progress = static_cast<float>(steps_done_) /
                           static_cast<float>(options_.schedule_epochs * steps_per_epoch());
    size.rate *= scheduled_rate(progress);
    model_.frozen_statistics = progress > 0.9F;
  }

  const int shards = pieces(count, options_.shard_size);
  options_.parallel_for(shards, [&](std::size_t index, int thread) {
    const FlushDenormals flush;
    Shard& shard = shards_[index];
    auto& [batch, gradient] = workers_[thread];
    const int offset = static_cast<int>(index) * options_.shard_size;
    const int rows = std::min(options_.shard_size, count - offset);
    batch.inputs.resize(rows, model_.network.input.size());
    batch.targets.resize(rows, problem_.target_size);
    for (int row = 0; row < rows; ++row) {
      problem_.example(first + offset + row, batch.inputs.row(row).data(),
                       batch.targets.row(row).data());
    }
    const auto objective = [this, &shard](const Matrix& outputs, const Matrix& targets,
                                          Matrix& deltas) {
      if (problem_.count_right) shard.right += problem_.count_right(outputs, targets);
      return problem_.objective(outputs, targets, deltas);
    };
    shard.error = gradient.compute(model_, batch, objective, shard.gradients);
  });
  // Last layers first: they are the largest, so the threads finish together.
  options_.parallel_for(moments_.size(), [&](std::size_t index, int /*thread*/) {
    const FlushDenormals flush;
    update_layer(moments_.size() - 1 - index, shards, size);
  });

  double error = 0;
  for (int index = 0; index < shards; ++index) error += shards_[index].error;
  return error;
}

void BatchLearner::update_layer(std::size_t index, std::size_t shards, StepSize size) {
  Layer& layer = model_.network.layers[index];
  BatchNorm& norm = model_.norms[index];
  LayerGradient& total = shards_[0].gradients[index];
  for (std::size_t shard = 0; shard < shards; ++shard) {
    const LayerGradient& part = shards_[shard].gradients[index];
    if (norm.is_used() && !model_.frozen_statistics) {
      const float share = std::max(0.005F, 1 / static_cast<float>(steps_done_));
      move_toward(norm.mean, part.mean, share);
      move_toward(norm.variance, part.variance, share);
    }
    if (shard == 0) continue;
    vectorised_loop(total.weights.size(), [sum = total.weights.data(), more = part.weights.data()](
                                              auto at) { sum[at] += more[at]; });
    total.bias += part.bias;
    total.gain += part.gain;
  }
  const auto node = static_cast<Node>(index + 1);
  if (symmetry_) {
    symmetry_->tie_weights(node, total.weights);
    for (Matrix* values : {&total.bias, &total.gain, &norm.mean, &norm.variance}) {
      symmetry_->tie_units(node, *values);
    }
  }

  // Muon suits the weights between hidden layers only.
  const Optimiser plain =
      options_.optimiser == Optimiser::muon ? Optimiser::adam : options_.optimiser;
  const bool is_inner = layer.input > 0 && !model_.network.is_head(node);
  LayerMoments& moments = moments_[index];
  optimise(is_inner ? options_.optimiser : plain, size, steps_done_, total.weights, moments.weights,
           layer.weights);
  size.weight_decay = 0;
  optimise(plain, size, steps_done_, total.bias, moments.bias, layer.bias);
  if (norm.is_used()) {
    optimise(plain, size, steps_done_, total.gain, moments.gain, norm.gain);
  }
  model_.repack(index);

  if (options_.averaged_steps > 0) {
    const auto span = std::min<std::int64_t>(options_.averaged_steps, steps_done_ / 4 + 1);
    move_toward(average_.layers[index].weights, layer.weights, 1 / static_cast<float>(span));
    move_toward(average_.layers[index].bias, layer.bias, 1 / static_cast<float>(span));
  }
}

Network BatchLearner::current() const {
  Network network = options_.averaged_steps > 0 ? average_ : model_.folded();
  if (symmetry_) symmetry_->tie(network);  // rounding lets twins drift a little
  return network;
}

std::int64_t BatchLearner::steps_per_epoch() const {
  return pieces(problem_.epoch_size, options_.batch_size);
}

std::vector<Matrix*> BatchLearner::state() {
  std::vector<Matrix*> matrices;
  for (Network* network : {&model_.network, &average_}) {
    for (Layer& layer : network->layers) {
      matrices.insert(matrices.end(), {&layer.weights, &layer.bias});
    }
  }
  for (BatchNorm& norm : model_.norms) {
    matrices.insert(matrices.end(), {&norm.gain, &norm.mean, &norm.variance});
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
  for (std::size_t index = 0; index < moments_.size(); ++index) model_.repack(index);
}

}  // namespace facedir
