#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "learn/recipe.hpp"
#include "model/model.hpp"
#include "system/parallel.hpp"

namespace facedir {

// What every kind of training takes.
struct TrainingOptions {
  std::vector<Path> data;
  Path output;
  std::optional<RecipeName> recipe;
  std::optional<Model> base;  // from --from
  std::optional<int> epochs;
  std::optional<float> rate;
  std::uint64_t seed = 1;
  int threads = available_threads();
};

struct Trained {
  Model model;
  std::string summary;
};

// One kind of training. It keeps its further options to itself, and `train` refuses those of the
// kind that does not run, so none can be accepted and then ignored.
class Trainer {
 public:
  virtual ~Trainer() = default;
  virtual void declare(Options& options) = 0;
  virtual std::vector<Path> further_inputs() const = 0;
  virtual Trained run(const TrainingOptions& common) = 0;
  virtual void after_saving(const Model& /*model*/) {}
};

std::unique_ptr<Trainer> make_classifier_trainer();  // 960-input networks
std::unique_ptr<Trainer> make_scene_trainer();       // the finder and the pose network

}  // namespace facedir
