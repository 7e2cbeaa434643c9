#include "training/scene_training.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/names.hpp"
#include "data/folder_walk.hpp"
#include "model/tensor_file.hpp"
#include "nn/forward.hpp"
#include "nn/product.hpp"
#include "system/parallel.hpp"
#include "training/checkpoint.hpp"

namespace facedir {
namespace {

Stage load_stage(const Dataset& data, Part part, const SceneOptions& options) {
  const Dataset faces = data.only(part);
  if (faces.samples.empty()) {
    throw Error("this recipe needs a table with boxes and '{}' rows, and {} has none",
                name_of(part), data.source.string());
  }
  std::vector<Path> rooms = pictures_below(options.backgrounds);
  if (rooms.size() < 2) throw Error("{} needs more than one picture", options.backgrounds.string());
  const auto cut = rooms.end() - std::max<std::ptrdiff_t>(std::ssize(rooms) / 10, 1);
  rooms = part == Part::train ? std::vector(rooms.begin(), cut) : std::vector(cut, rooms.end());
  return {faces, rooms, options.threads};
}

}  // namespace

SceneTraining::SceneTraining(const Dataset& data, SceneOptions options)
    : options_(std::move(options)),
      training_(load_stage(data, Part::train, options_)),
      validation_(load_stage(data, Part::validation, options_)) {
  for (const Sample& sample : data.samples) {
    if (sample.part && sample.part != Part::test && !sample.person.empty()) {
      people_.push_back(sample.person);
    }
  }
}

Batch SceneTraining::validation_batch(
    const Network& network, int target_size,
    const std::function<void(Random&, float*, float*)>& draw) const {
  const int count = std::max(options_.epoch_size / 10, 32);
  Batch batch{Matrix(count, network.input.size()), Matrix(count, target_size)};
  for (int row = 0; row < count; ++row) {
    Random random(0, row);
    draw(random, batch.inputs.row(row).data(), batch.targets.row(row).data());
  }
  return batch;
}

Matrix SceneTraining::run(const Network& network, const Matrix& inputs) const {
  constexpr Eigen::Index kPiece = 64;
  const ForwardPass pass(network);
  Matrix outputs(inputs.rows(), network.output_shape().size());
  parallel_for((inputs.rows() + kPiece - 1) / kPiece, options_.threads, [&](std::size_t piece) {
    const Eigen::Index first = static_cast<Eigen::Index>(piece) * kPiece;
    const Eigen::Index count = std::min(kPiece, inputs.rows() - first);
    outputs.middleRows(first, count) = pass.run(inputs.middleRows(first, count));
  });
  return outputs;
}

std::vector<Decoy> SceneTraining::hardest(
    const Network& network, const std::vector<Decoy>& decoys, std::size_t count,
    const std::function<void(const Decoy&, Random&, float*)>& encode,
    const std::function<float(const Row&)>& score) const {
  Matrix inputs(std::ssize(decoys), network.input.size());
  parallel_for(decoys.size(), options_.threads, [&](std::size_t index) {
    Random random(options_.seed, index);
    encode(decoys[index], random, inputs.row(static_cast<Eigen::Index>(index)).data());
  });
  const Matrix outputs = run(network, inputs);
  std::vector<float> scores(decoys.size());
  for (int row = 0; row < outputs.rows(); ++row) scores[row] = score(outputs.row(row));
  return highest_scoring(decoys, scores, count);
}

std::vector<Decoy> highest_scoring(const std::vector<Decoy>& decoys,
                                   const std::vector<float>& scores, std::size_t count) {
  std::vector<int> ranking = ramp(std::ssize(decoys));
  std::ranges::stable_sort(ranking, std::greater{}, [&](int index) { return scores[index]; });
  std::vector<Decoy> result(std::min(count, decoys.size()));
  for (std::size_t rank = 0; rank < result.size(); ++rank) result[rank] = decoys[ranking[rank]];
  return result;
}

void SceneTraining::train_into(Model& model, const std::string& recipe, Network network,
                               Course course, const EpochCallback& callback) const {
  std::set<std::uint64_t> pictures(model.pictures.begin(), model.pictures.end());
  for (const Stage* stage : {&training_, &validation_}) {
    for (const Portrait& portrait : stage->portraits()) pictures.insert(portrait.fingerprint);
  }
  model.pictures.assign(pictures.begin(), pictures.end());
  std::set<std::string> people(model.people.begin(), model.people.end());
  people.insert(people_.begin(), people_.end());
  model.people.assign(people.begin(), people.end());

  const BatchOptions batch{.batch_size = 128,
                           .shard_size = 32,
                           .threads = options_.threads,
                           .optimiser = Optimiser::muon,
                           .step = {options_.rate, 0.9F, 0.05F},
                           .normalise = true,
                           .schedule_epochs = options_.epochs};
  const std::string settings =
      json_text(nlohmann::json{{"recipe", recipe},
                               {"seed", options_.seed},
                               {"epochs", options_.epochs},
                               {"epoch_size", options_.epoch_size},
                               {"batch", batch.batch_size},
                               {"optimiser", name_of(batch.optimiser)},
                               {"rate", tidy(batch.step.rate)},
                               {"weight_decay", tidy(batch.step.weight_decay)},
                               {"training_pictures", training_.portraits().size()},
                               {"validation_pictures", validation_.portraits().size()},
                               {"backgrounds", training_.rooms().size()}});

  Random random(options_.seed);
  randomise_by_fan_in(network, random);
  network.layers.back().weights *= 0.1F;  // start with modest answers
  course.epoch_size = options_.epoch_size;
  BatchLearner learner(std::move(network), std::move(course), batch);
  TrainingRun run;
  if (options_.resume) run = load_checkpoint(options_.checkpoint, settings, learner);
  const auto after_epoch = [&](const TrainingRun& so_far) {
    if (!options_.checkpoint.empty())
      save_checkpoint(options_.checkpoint, settings, learner, so_far);
    return !callback || callback(so_far);
  };
  if (options_.on_start) options_.on_start();
  StoppingRules rules;
  rules.epochs = options_.epochs;
  run = train(learner, rules, after_epoch, std::move(run));
  model.networks[recipe] = {run.best(), run.history, settings};
}

}  // namespace facedir
