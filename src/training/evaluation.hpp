#pragma once

#include <optional>
#include <string>
#include <vector>

#include "face/recogniser.hpp"
#include "training/encoded_set.hpp"

namespace facedir {

// What a model had to do with a picture before.
enum class Novelty { seen_picture, seen_person, new_person, new_picture };
constexpr auto names_of(Novelty /*tag*/) {
  return std::array{"pictures seen in training", "new pictures of people seen in training",
                    "people not seen in training", "new pictures, people not named"};
}

// A model's answer for one labelled picture, or for one of its faces.
struct Outcome {
  Sample sample;
  std::optional<Detection> face;  // the one at the labelled box, or else the largest
  std::string error;
  Novelty novelty = Novelty::new_picture;
  float size = 0;  // the square root of the labelled box's area, over the picture's long side

  bool is_right() const { return face && face->direction == sample.label; }

  // The class given, or "no face" or "unreadable".
  std::string answer() const;

  // "up read as straight (confidence 0.31)"
  std::string verdict() const;
};

// What was reported in a picture whose every face is labelled, and that is none of them.
struct FalseFaces {
  Sample sample;  // the picture's first row
  std::vector<Box> boxes;
  std::string error;
};

struct Evaluation {
  std::vector<Outcome> outcomes;  // picture by picture
  std::vector<FalseFaces> false_faces;
  int passed_over = 0;  // rows that are marked to ignore, or too small to count
};

// In a table of every face, one counts from this size, or from the smallest that was asked for.
constexpr float kCountedSize = 1.0F / 48;
constexpr float kLargeSize = 1.0F / 24;

Evaluation evaluate(const Dataset& data, const Recogniser& recogniser, int threads,
                    const CountCallback& progress = {});

// Trains `folds` networks as `model` was trained, each without one group of people, and gives each
// picture the answer of the network that never saw its person.
std::vector<Outcome> cross_validate(Dataset data, const Model& model, int folds, int threads,
                                    const CountCallback& progress = {});

}  // namespace facedir
