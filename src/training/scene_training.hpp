#pragma once

#include <cstdint>
#include <string>

#include "data/dataset.hpp"
#include "model/model.hpp"
#include "nn/batch_learner.hpp"
#include "training/stage.hpp"

// The two recipes behind a pose model. Both learn from scenes that are composed as they go.

namespace facedir {

constexpr int kFinderEpochs = 130;
constexpr int kPoseEpochs = 360;

struct SceneOptions {
  Path backgrounds;  // a folder of pictures without faces; its last tenth is kept for validation
  int epochs = 1;
  int epoch_size = 25600;  // scenes
  std::uint64_t seed = 1;
  int threads = 1;
  float rate = 0.005F;
  Path checkpoint;  // if set, written after every epoch
  bool resume = false;
  std::function<void()> on_start;  // called once the data is loaded
};

// `data` needs boxes and a split, and for the pose network angles or directions.
Model train_finder(const Dataset& data, const SceneOptions& options, const EpochCallback& callback);

// Returns the finder of `base` with a new pose network, which learns to reject its false alarms.
Model train_pose(const Dataset& data, const Model& base, const SceneOptions& options,
                 const EpochCallback& callback);

// The layers, with zero weights.
Network finder_network();
Network pose_network();

std::vector<Decoy> highest_scoring(const std::vector<Decoy>& decoys,
                                   const std::vector<float>& scores, std::size_t count);

// What the two recipes share.
class SceneTraining {
 public:
  SceneTraining(const Dataset& data, SceneOptions options);

  const Stage& training() const { return training_; }
  const Stage& validation() const { return validation_; }

  // The same scenes for every seed, as hard as those in training.
  Batch validation_batch(const Network& network, int target_size,
                         const std::function<void(Random&, float*, float*)>& draw) const;

  // Those of `decoys` that the network takes most for faces, by `score`(outputs).
  std::vector<Decoy> hardest(const Network& network, const std::vector<Decoy>& decoys,
                             std::size_t count,
                             const std::function<void(const Decoy&, Random&, float*)>& encode,
                             const std::function<float(const Row&)>& score) const;

  // The network's outputs, on all threads.
  Matrix run(const Network& network, const Matrix& inputs) const;

  // Trains `network`, and adds it to `model` under the name of its recipe.
  void train_into(Model& model, const std::string& recipe, Network network, Course course,
                  const EpochCallback& callback) const;

 private:
  SceneOptions options_;
  Stage training_;
  Stage validation_;
  std::vector<std::string> people_;
};

}  // namespace facedir
