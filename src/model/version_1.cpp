#include "model/version_1.hpp"

#include <fmt/format.h>

#include <cmath>

// Version 1 left the encodings, outputs, quantisation and thresholds to the program. These are the
// ones that it used, and they never change.

namespace facedir {
namespace {

nlohmann::json encoding(double margin, const char* normalisation, bool is_unit_range) {
  return {{"margin", margin}, {"normalisation", normalisation}, {"unit_range", is_unit_range}};
}

void upgrade_network(const std::string& name, bool is_face_crop, nlohmann::json& network) {
  nlohmann::json& layers = network.at("layers");
  std::string below = "input";
  bool is_relu = true;
  for (std::size_t index = 0; index < layers.size(); ++index) {
    nlohmann::json& layer = layers.at(index);
    layer["inputs"] = {below};
    layer["name"] = below = fmt::format("layer{}", index + 1);
    is_relu = is_relu && layer.at("activation") == (index + 1 < layers.size() ? "relu" : "linear");
  }
  network.update(
      {{"history", {"training_error", "validation_error", "validation_accuracy"}},
       {"encoding", is_face_crop ? encoding(1.35, "standard", true) : encoding(0, "none", false)},
       {"mirror_symmetric", false},
       {"any_roll", false}});
  if (name != "finder" && name != "pose") return;

  const bool is_pose = name == "pose";
  network["encoding"] = is_pose ? encoding(1.35, "standard", false) : encoding(0, "local", false);
  layers.at(layers.size() - 1)["outputs"] = nlohmann::json::parse(
      is_pose ? R"([{"name": "rotation", "size": 9}, {"name": "box", "size": 4},
                    {"name": "face", "size": 1}, {"name": "error", "size": 1}])"
              : R"([{"name": "score8", "size": 1}, {"name": "box8", "size": 4}])");
  if (!is_relu) return;
  network["quantisation"] = {{"bits", 12}, {"step", 1.0 / 128}};
  for (std::size_t index = 0; index + 1 < layers.size(); ++index) {
    layers.at(index)["quantisation"] = network["quantisation"];
  }
}

}  // namespace

nlohmann::json from_version_1(nlohmann::json description) {
  const bool is_face_crop = description.at("kind") == "face-crop";
  for (const auto& [name, network] : description.at("networks").items()) {
    upgrade_network(name, is_face_crop, network);
  }
  description["fingerprints"] = {{"scheme", "size-crc32"}, {"words", 1}};
  description["pyramid"] = {
      {"smallest_face", 16}, {"step", 0.5}, {"small_step", std::sqrt(0.5F)}, {"alignment", 1}};
  description["search"] = {{"min_face", 1.0F / 24}, {"candidate", -2},    {"further", 0.5},
                           {"finder_weight", 0.4},  {"face", 1},          {"smallness", 2},
                           {"turned", 0},           {"allowance", 0},     {"sure", 6},
                           {"keep", -1.5},          {"firm", 3},          {"obscure_score", 0},
                           {"obscure_error", 16},   {"boundary_share", 0}};
  return description;
}

}  // namespace facedir
