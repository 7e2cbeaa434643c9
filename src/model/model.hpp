#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nn/training_loop.hpp"

namespace facedir {

// What a model looks at, and so which networks it holds.
//   whole_frame  "classifier" on the whole picture, and "prototypes" of the pictures it knows
//   face_crop    "classifier" on each face that the built-in model finds
//   finder       "finder" alone: the first half of a pose model
//   pose         "finder" and "pose"
enum class ModelKind { whole_frame, face_crop, finder, pose };
constexpr auto names_of(ModelKind /*tag*/) {
  return std::array{"whole-frame", "face-crop", "finder", "pose"};
}

// How a model of this kind turns a picture into its main network's input, in words.
const char* encoding_of(ModelKind kind);

// The outputs of the finder for each cell, and of the pose network.
constexpr int kFinderOutputs = 5;
constexpr int kFinderStride = 8;
constexpr int kPoseOutputs = 15;

// The classes of a pose model, in output order.
enum class Direction { left, right, up, down, straight };
constexpr auto names_of(Direction /*tag*/) {
  return std::array{"left", "right", "up", "down", "straight"};
}

struct TrainedNetwork {
  Network network;
  History history;
  std::string settings = "{}";  // how it was trained, as a JSON object
};

// The pictures that a whole-frame model can be trusted with.
struct Familiarity {
  float min_likeness = -1;  // correlation with the nearest prototype
  float min_brightness = 0;
  float max_brightness = 1;
};

struct Model {
  ModelKind kind = ModelKind::whole_frame;
  std::vector<std::string> classes;  // in output order
  std::map<std::string, TrainedNetwork> networks;
  float min_confidence = 0;  // below it an answer is uncertain
  Familiarity familiarity;
  // What it learned from or was tuned on, so that an evaluation can say what is new to it. Sorted.
  std::vector<std::string> people;
  std::vector<std::uint64_t> pictures;  // fingerprints

  // The network that gives the answers.
  const char* main_name() const;
  const TrainedNetwork& main() const { return networks.at(main_name()); }
};

std::string serialise(const Model& model);

// Throws an error that names `name` and the cause, if the bytes are not a whole, usable model.
Model parse_model(std::string_view bytes, const std::string& name);

// "classic" or "general", which are compiled in; nothing for another name.
std::optional<Model> built_in_model(std::string_view name);

}  // namespace facedir
