#pragma once

#include "training/scene_training.hpp"

namespace facedir {

constexpr int kFinderEpochs = 240;

Model train_finder(const Dataset& data, const SceneOptions& options, const EpochCallback& callback);

// The layers, with zero weights.
Network finder_network();

// Targets are laid out as the outputs are, five to a cell. In place of the score stands a face
// cell's weight, or one of these.
constexpr float kBackgroundCell = 0;
constexpr float kIgnoredCell = -1;
constexpr float kBoxOnlyCell = -2;  // a face that is better left to another stride

// Cross-entropy on each cell's score, and absolute error on the boxes of face cells.
double finder_objective(const Matrix& outputs, const Matrix& targets, Matrix& deltas);

}  // namespace facedir
