#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/encoder.hpp"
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

// The named outputs that facedir looks for; docs/model-format.md says what each holds. A finder
// has a score and a box at each of its strides, such as "score8" and "box8".
inline std::vector<Output> finder_outputs(int stride) {
  return {{"score" + std::to_string(stride), 1}, {"box" + std::to_string(stride), 4}};
}
inline std::vector<Output> pose_outputs() {
  return {{"rotation", 9}, {"box", 4}, {"face", 1}, {"error", 1}};
}

// The classes of a pose model, in output order.
enum class Direction { left, right, up, down, straight };
constexpr auto names_of(Direction /*tag*/) {
  return std::array{"left", "right", "up", "down", "straight"};
}

// "Left" is the direction "left", and "Rest" is "rest". Other names stay as they are.
std::string standard_label(const std::string& name);

constexpr float kSidewaysBoundary = 24;  // degrees
constexpr float kVerticalBoundary = 18;

// Where `straight` ends, in degrees.
struct Limits {
  static constexpr float kLeast = 3;
  static constexpr float kMost = 85;

  float sideways = kSidewaysBoundary;
  float vertical = kVerticalBoundary;
};

struct TrainedNetwork {
  Network network;
  History history;
  std::string settings = "{}";  // how it was trained, as a JSON object
  Encoding encoding;
  bool is_mirror_symmetric = false;  // a mirror image gets exactly the mirrored answer
  bool knows_any_roll = false;       // it has learned from lying and inverted faces
};

// The sizes at which a finder sees a picture.
struct Pyramid {
  float smallest_face = 16;  // the smallest that is asked for is scaled to this many pixels
  float step = 0.5F;         // from one level to the next
  float small_step = 0.5F;   // likewise once they are 96 pixels or less, and cost next to nothing
  float alignment = 1;       // a level is padded, evenly, to a multiple of this many pixels
};

// What counts as a face. Scores are log-odds, and belong to one pair of trained networks.
struct SearchThresholds {
  float min_face = 1;        // in photos by default, as a share of the long side
  float candidate = 0;       // the finder's score at which the pose network takes a look
  float further = 0;         // likewise, once a sure face has been found
  float finder_weight = 0;   // the evidence is the pose network's score plus this much of that one
  float face = 0;            // the evidence that a face needs
  float smallness = 0;       // more of both, for each factor of e below a quarter of the picture
  float turned = 0;          // more evidence, for a face that lies on its side or is inverted
  float allowance = 0;       // less for one uncertain guess, in a thumbnail of 48 pixels
  float sure = 0;            // the pose network's score that spares checking what overlaps a face
  float keep = 0;            // its score that keeps a face in video
  float firm = 0;            // and that wins one back
  float obscure_score = 0;   // below this score an answer is uncertain,
  float obscure_error = 0;   // and when the network expects to be off by more degrees than this,
  float boundary_share = 0;  // or when this share of those degrees would reach a boundary
};

// The pictures that a whole-frame model can be trusted with.
struct Familiarity {
  float min_likeness = -1;  // correlation with the nearest prototype
  float min_brightness = 0;
  float max_brightness = 1;
};

constexpr const char* kFingerprintScheme = "pixels-xxh3";

struct Model {
  ModelKind kind = ModelKind::whole_frame;
  std::vector<std::string> classes;  // in output order
  std::map<std::string, TrainedNetwork> networks;
  float min_confidence = 0;  // below it an answer is uncertain
  Familiarity familiarity;
  Pyramid pyramid;
  SearchThresholds search;
  // What it learned from or was tuned on, so that an evaluation can say what is new to it. Sorted.
  std::vector<std::string> people;
  std::vector<std::uint64_t> pictures;  // fingerprints, each of `fingerprint_words`
  std::string fingerprint_scheme = kFingerprintScheme;
  int fingerprint_words = 1;
  Limits limits;           // of a pose model: the user's choice, and in no file
  int format_version = 2;  // of the file that it came from

  // The network that gives the answers.
  const char* main_name() const;
  const TrainedNetwork& main() const { return networks.at(main_name()); }

  bool finds_faces() const { return kind != ModelKind::whole_frame; }
  bool gives_angles() const { return kind == ModelKind::pose; }
};

// Sets `people` and `pictures` to these, and to those of the model that it was built on, if any.
void record_what_was_seen(Model& model, std::vector<std::string> people,
                          std::vector<std::uint64_t> pictures, const Model* base);

// How the main network's input is made, in words.
std::string encoding_of(const Model& model);

std::string serialise(const Model& model);

// Throws an error that names `name` and the cause, if the bytes are not a whole, usable model.
Model parse_model(std::string_view bytes, const std::string& name);

// "general", "classic" or "classic-face", which are compiled in; nothing for another name.
std::optional<Model> built_in_model(std::string_view name);

}  // namespace facedir
