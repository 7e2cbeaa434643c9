#pragma once

#include <functional>
#include <optional>

#include "data/output_kinds.hpp"
#include "data/split.hpp"
#include "learn/learn_classifier.hpp"
#include "training/encoded_set.hpp"

// From a data set on disk to a model with a 960-input network.

namespace facedir {

// Where the pictures come from. What is left open is chosen to suit the data.
struct DataChoices {
  std::vector<Path> data;
  Path validation;  // if empty, a part of `data`
  Task task = Task::direction;
  std::optional<SplitBy> split;
  std::optional<Input> input;
  bool uses_angles = false;  // rows with angles get soft labels, and need no direction
  int threads = 1;
};

struct TrainingObserver {
  std::function<void(const std::string&)> note;  // what was found, skipped or chosen
  CountCallback reading;
  LearningObserver learning;
};

// Loads, checks, divides and encodes. Every sample of the result has a label and a part.
EncodedSet prepare_data(const DataChoices& choices, const RecipeChoices& recipe,
                        const TrainingObserver& observer = {});

// Learns from the set's training part, and stops and sets its thresholds by the validation part.
TrainedClassifier train_classifier(const EncodedSet& set, Task task, const RecipeChoices& choices,
                                   const TrainingObserver& observer = {});

// How many of a part's pictures the model gets right, and of how many. No face found is wrong.
std::pair<int, int> count_right(const Model& model, const EncodedSet& set, Part part);

// Throws unless `output` can be written without harm to the inputs or another file.
void require_safe_output(const Path& output, OutputKind kind, const std::vector<Path>& inputs);

}  // namespace facedir
