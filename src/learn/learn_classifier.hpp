#pragma once

#include <functional>
#include <string>
#include <vector>

#include "learn/recipe.hpp"
#include "learn/task.hpp"
#include "model/model.hpp"

// From labelled inputs in memory to a model with a 960-input network.

namespace facedir {

struct LabelledInputs {
  Matrix inputs;            // a row of 960 for each picture, from InputEncoder
  std::vector<int> labels;  // for each row, its place among the classes
  Matrix shares;  // optional soft labels: for each row, how much it is of each class; they sum to 1
  std::vector<int> sources;  // optional: which collection each row is from
};

struct TrainingSet {
  Encoding encoding = kFrameEncoding;  // how the inputs were made
  Task task = Task::direction;
  std::vector<std::string> classes;
  LabelledInputs training;
  LabelledInputs validation;  // decides when to stop, and sets the thresholds; may be empty
};

struct LearningObserver {
  // Before the first epoch: the network as it starts, and what it will learn from.
  std::function<void(const Recipe&, const Network&, const Examples&)> start;
  EpochCallback epoch;
  std::function<bool()> stops_pruning;
};

struct TrainedClassifier {
  Model model;
  Recipe recipe;
};

TrainedClassifier learn_classifier(TrainingSet set, const RecipeChoices& choices,
                                   const LearningObserver& observer = {});

// The task that a model was trained for.
Task task_of(const Model& model);

}  // namespace facedir
