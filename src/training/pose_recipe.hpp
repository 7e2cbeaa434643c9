#pragma once

#include "training/scene_training.hpp"

namespace facedir {

constexpr int kPoseEpochs = 720;

// Returns the finder of `base` with a new pose network, which learns to reject its false alarms.
// `data` needs angles or directions.
Model train_pose(const Dataset& data, const Model& base, const SceneOptions& options,
                 const EpochCallback& callback);

// The layers, with zero weights.
Network pose_network();

// Targets are laid out like the outputs, but in place of the expected error stands the slack of the
// rotation in radians, or this if the rotation is unknown.
constexpr float kUnknownRotation = -1;

// Cross-entropy on the face score and, for faces, distances on the rest: the labels have outliers,
// and the aim is a low mean error. The expected error follows the rotation's, but does not move it.
double pose_objective(const Matrix& outputs, const Matrix& targets, Matrix& deltas);

}  // namespace facedir
