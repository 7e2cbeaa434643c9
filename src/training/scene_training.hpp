#pragma once

#include <cstdint>
#include <string>

#include "data/dataset.hpp"
#include "model/model.hpp"
#include "nn/batch_learner.hpp"
#include "training/photo_set.hpp"

// What the two recipes behind a pose model share. Both learn from scenes that are composed as they
// go, and each epoch practises the negatives that fool the network most.

namespace facedir {

struct SceneOptions {
  Path backgrounds;  // a folder of pictures without faces; its last tenth is kept for validation
  int epochs = 1;
  int epoch_size = 25600;  // scenes
  std::uint64_t seed = 1;
  int threads = 1;
  std::optional<float> rate;
  const Model* base = nullptr;  // if set, its network of the recipe's name goes on learning
  Path checkpoint;              // if set, written after every epoch
  bool resume = false;
  std::function<void()> on_start;  // called once the data is loaded
};

struct SceneRecipe {
  std::string name;
  TrainedNetwork start;  // with zero weights
  std::vector<float> mirror_signs;
  int batch_size = 0;
  int target_size = 0;
  // Writes one scene, which may show one of the `hard` negatives.
  std::function<void(const PhotoSet&, const std::vector<Subject>& hard, Random&, float* input,
                     float* target)>
      draw;
  Objective objective;
  std::function<double(const Matrix& outputs, const Matrix& targets)> accuracy;
  // The hard negatives for an epoch that starts from this network, and those of validation.
  std::function<std::vector<Subject>(const Network&, Random&)> mine;
  std::vector<Subject> validation_negatives;
};

class SceneTraining {
 public:
  // `data` needs boxes and a split.
  SceneTraining(const Dataset& data, SceneOptions options);

  const PhotoSet& training() const { return training_; }
  const PhotoSet& validation() const { return validation_; }

  // The `share` of the negatives that `score(negative, random, thread)` rates highest.
  std::vector<Subject> hardest(std::vector<Subject> negatives, float share, Random& random,
                               const std::function<float(Subject&, Random&, int)>& score) const;

  // Trains and quantises the recipe's network, and adds it to `model` under the recipe's name.
  void train_into(Model& model, const SceneRecipe& recipe, const EpochCallback& callback) const;

 private:
  Batch draw_validation(const SceneRecipe& recipe) const;
  Matrix run(const Network& network, const Matrix& inputs) const;
  std::uint32_t data_checksum(const Model& model) const;

  SceneOptions options_;
  PhotoSet training_;
  PhotoSet validation_;
  std::vector<std::string> people_;
};

// Cross-entropy of a score in log-odds; writes -∂E/∂score.
float logistic_error(float score, bool is_positive, float weight, float& delta);

// The distance between two values, rounded off within `softness`; writes -∂E/∂output.
float distance_error(float output, float target, float softness, float weight, float& delta);

}  // namespace facedir
