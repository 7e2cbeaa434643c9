#pragma once

#include <array>

#include "face/angles.hpp"
#include "face/detection.hpp"
#include "model/model.hpp"

// From a network's outputs, or from a pose, to a direction with a confidence.

namespace facedir {

// Where the face points, in degrees to its right and above level. Unlike Euler pitch, `up` is
// steady near profile. A head that lies on its side or is inverted is first turned upright.
struct Bearing {
  float right = 0;
  float up = 0;
};
Bearing bearing_of(const Rotation& rotation, float caution = 1);  // as for quarter_turns

// In the order of Direction; they sum to 1.
std::vector<float> direction_scores(Bearing bearing, Limits limits = {});

// The name of the highest of those.
std::string direction_of(const Rotation& rotation);

// From those scores: how far the head would have to turn for the runner-up to win.
float degrees_to_boundary(std::vector<float> scores);

// Whether it is a profile that leans so far that either is likely, and they differ in direction.
bool may_be_lying_or_tipped(const Rotation& rotation, Limits limits);

// Picks the top class, and doubts it below the model's confidence threshold. Outputs beyond 0 to 1,
// as linear units give, are cut to that range.
Detection judge(const Model& model, std::vector<float> outputs);

}  // namespace facedir
