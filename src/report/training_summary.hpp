#pragma once

#include <string>

#include "report/plot.hpp"
#include "training/classifier_training.hpp"

namespace facedir {

// "960-30-4 sigmoid", or "48x48, 7 convolutions and 2 dense layers".
std::string outline(const Network& network);

// The latest epoch, for a progress bar.
std::string epoch_line(const History& history);

// Why training stopped, the best epoch, and the accuracy on each part of the data.
std::string classifier_summary(const TrainedClassifier& trained, const EncodedSet& set);
std::string scene_summary(const Model& model);

// With several, a last column names the model.
std::string history_csv(const History& history);
std::string history_csv(const std::vector<NamedHistory>& histories);

}  // namespace facedir
