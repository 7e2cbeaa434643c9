#include "training/scene_training.hpp"

#include <algorithm>
#include <utility>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "base/names.hpp"
#include "data/folder_walk.hpp"
#include "model/tensor_file.hpp"
#include "nn/forward.hpp"
#include "nn/quantise.hpp"
#include "system/parallel.hpp"
#include "training/checkpoint.hpp"

namespace facedir {
namespace {

PhotoSet load_photos(const Dataset& data, Part part, const SceneOptions& options) {
  const Dataset rows = data.only(part);
  if (rows.samples.empty()) {
    throw Error("this recipe needs a table with boxes and '{}' rows, and {} has none",
                name_of(part), data.source.string());
  }
  std::vector<Path> rooms;
  if (!options.backgrounds.empty()) {
    rooms = pictures_below(options.backgrounds);
    const auto cut = rooms.end() - std::max<std::ptrdiff_t>(std::ssize(rooms) / 10, 1);
    rooms = part == Part::train ? std::vector(rooms.begin(), cut) : std::vector(cut, rooms.end());
  }
  return {rows, rooms, options.threads};
}

}  // namespace

float logistic_error(float score, bool is_positive, float weight, float& delta) {
  const float toward = is_positive ? score : -score;
  const float odds = std::exp(-std::abs(toward));
  delta = (is_positive ? weight : -weight) * (toward > 0 ? odds : 1) / (1 + odds);
  return weight * (std::log1p(odds) - std::min(toward, 0.0F));
}

float distance_error(float output, float target, float softness, float weight, float& delta) {
  const float distance = std::hypot(target - output, softness);
  delta = weight * (target - output) / distance;
  return weight * distance;
}

SceneTraining::SceneTraining(const Dataset& data, SceneOptions options)
    : options_(std::move(options)),
      training_(load_photos(data, Part::train, options_)),
      validation_(load_photos(data, Part::validation, options_)) {
  for (const Sample& sample : data.samples) {
    if (sample.part && sample.part != Part::test && !sample.person.empty()) {
      people_.push_back(sample.person);
    }
  }
}

// The same scenes for every seed, as hard as those in training.
Batch SceneTraining::draw_validation(const SceneRecipe& recipe) const {
  const int count = std::max(options_.epoch_size / 12, 32);
  Batch batch{Matrix(count, recipe.start.network.input.size()), Matrix(count, recipe.target_size)};
  for (int row = 0; row < count; ++row) {
    Random random(0, row);
    recipe.draw(validation_, recipe.validation_negatives, random, batch.inputs.row(row).data(),
                batch.targets.row(row).data());
  }
  return batch;
}

Matrix SceneTraining::run(const Network& network, const Matrix& inputs) const {
  constexpr Eigen::Index kPiece = 64;
  const ForwardPass pass(network);
  Matrix outputs(inputs.rows(), network.output_size());
  parallel_for((inputs.rows() + kPiece - 1) / kPiece, options_.threads, [&](std::size_t piece) {
    const Eigen::Index first = static_cast<Eigen::Index>(piece) * kPiece;
    const Eigen::Index count = std::min(kPiece, inputs.rows() - first);
    outputs.middleRows(first, count) = pass.run(inputs.middleRows(first, count));
  });
  return outputs;
}

std::vector<Subject> SceneTraining::hardest(
    std::vector<Subject> negatives, float share, Random& random,
    const std::function<float(Subject&, Random&, int)>& score) const {
  const std::uint64_t seed = random.next();
  std::vector<float> scores(negatives.size());
  parallel_for(negatives.size(), options_.threads, [&](std::size_t index, int thread) {
    Random own(seed, index);
    scores[index] = score(negatives[index], own, thread);
  });
  std::vector<int> ranking = ramp(std::ssize(negatives));
  std::ranges::stable_sort(ranking, std::greater{}, [&](int index) { return scores[index]; });
  ranking.resize(static_cast<std::size_t>(std::ceil(share * static_cast<float>(ranking.size()))));
  std::vector<Subject> result;
  for (const int index : ranking) result.push_back(negatives[index]);
  return result;
}

// Of all that a run learns from: pictures, labels and the model that it builds on.
std::uint32_t SceneTraining::data_checksum(const Model& model) const {
  std::string text;
  for (const PhotoSet* set : {&training_, &validation_}) {
    for (const Photo& photo : set->photos()) {
      text += fmt::format("{} {}", photo.fingerprint, photo.is_exhaustive);
      for (const auto& [box, rotation, slack, is_ignored] : photo.faces) {
        const Rotation matrix = rotation.value_or(Rotation::Zero());
        text += fmt::format(" {} {:.2f} {:.2f} {:.2f} {:.2f} {:.3f}\n", is_ignored, box.x, box.y,
                            box.width, box.height, fmt::join(std::span(matrix.data(), 9), " "));
      }
    }
  }
  for (const auto& [name, trained] : (options_.base != nullptr ? *options_.base : model).networks) {
    for (const Layer& layer : trained.network.layers) {
      text += fmt::format("{}", fmt::join(std::span(layer.bias.data(), layer.bias.size()), " "));
    }
  }
  return checksum(text);
}

void SceneTraining::train_into(Model& model, const SceneRecipe& recipe,
                               const EpochCallback& callback) const {
  const BatchOptions batch{
      .batch_size = recipe.batch_size,
      .shard_size = recipe.batch_size / 8,
      .threads = options_.threads,
      .parallel_for = [&](std::size_t count,
                          const auto& work) { parallel_for(count, options_.threads, work); },
      .optimiser = Optimiser::muon,
      .step = {options_.rate.value_or(options_.base != nullptr ? 1e-4F : 0.004F), 0.9F, 0.05F},
      .normalise = options_.base == nullptr,  // a saved network has that folded in
      .mixed_precision = true,
      .mirror_signs = recipe.mirror_signs,
      .schedule_epochs = options_.epochs};
  const std::string settings =
      json_text(nlohmann::json{{"recipe", recipe.name},
                               {"seed", options_.seed},
                               {"epochs", options_.epochs},
                               {"epoch_size", options_.epoch_size},
                               {"batch", batch.batch_size},
                               {"optimiser", name_of(batch.optimiser)},
                               {"rate", tidy(batch.step.rate)},
                               {"weight_decay", tidy(batch.step.weight_decay)},
                               {"training_pictures", training_.photos().size()},
                               {"validation_pictures", validation_.photos().size()},
                               {"data_checksum", data_checksum(model)}});

  const Batch check = draw_validation(recipe);
  std::vector<Subject> hard;
  Problem problem{options_.epoch_size, recipe.target_size};
  problem.example = [&](std::int64_t number, float* input, float* target) {
    Random random(options_.seed, number);
    recipe.draw(training_, hard, random, input, target);
  };
  problem.objective = recipe.objective;
  problem.validate = [&](const Network& network) {
    const Matrix outputs = run(network, check.inputs);
    Matrix unused = outputs;
    return Score{
        recipe.objective(outputs, check.targets, unused) / static_cast<double>(outputs.rows()),
        recipe.accuracy(outputs, check.targets)};
  };
  problem.before_epoch = [&](int epoch, const Network& network) {
    Random random(~options_.seed, epoch);
    hard = recipe.mine(network, random);
  };

  Network network = recipe.start.network;
  Random random(options_.seed);
  randomise_by_fan_in(network, random);
  for (const Node head : network.heads())
    network.layers[head - 1].weights *= 0.1F;  // modest answers
  for (Node node = 1; options_.base != nullptr && node <= network.last(); ++node) {
    const Layer& learned = options_.base->networks.at(recipe.name).network.layer(node);
    network.layers[node - 1].weights = learned.weights;
    network.layers[node - 1].bias = learned.bias;
  }
  BatchLearner learner(std::move(network), std::move(problem), batch);
  TrainingRun so_far;
  if (options_.resume) so_far = load_checkpoint(options_.checkpoint, settings, learner);
  const auto after_epoch = [&](const TrainingRun& now) {
    if (!options_.checkpoint.empty()) save_checkpoint(options_.checkpoint, settings, learner, now);
    return !callback || callback(now);
  };
  if (options_.on_start) options_.on_start();
  const TrainingRun done =
      train(learner, {.epochs = options_.epochs}, after_epoch, std::move(so_far));

  TrainedNetwork& trained = model.networks[recipe.name] = recipe.start;
  trained.network = done.best();
  quantise(trained.network, check.inputs.topRows(std::min<Eigen::Index>(check.inputs.rows(), 400)),
           8);
  trained.history = done.history;
  trained.settings = settings;
  std::vector<std::uint64_t> pictures;
  for (const PhotoSet* set : {&training_, &validation_}) {
    for (const Photo& photo : set->photos()) pictures.push_back(photo.fingerprint);
  }
  const Model before = options_.base != nullptr ? *options_.base : model;
  record_what_was_seen(model, people_, pictures, &before);
}

}  // namespace facedir
