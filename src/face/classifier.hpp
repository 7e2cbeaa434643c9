#pragma once

#include <optional>

#include "face/detection.hpp"
#include "model/model.hpp"
#include "nn/forward.hpp"

namespace facedir {

// A 960-input network and, for a whole-frame model, the check that a picture is of its kind.
class Classifier {
 public:
  struct Scratch {
    ForwardPass::Scratch classifier;
    ForwardPass::Scratch prototypes;
  };

  // `model` must outlive the classifier.
  explicit Classifier(const Model& model);

  // `input` is an encoded frame or crop.
  Detection classify(const float* input, Scratch& scratch) const;

 private:
  std::optional<std::string> strangeness(const float* input, Scratch& scratch) const;

  const Model& model_;
  ForwardPass classifier_;
  std::optional<ForwardPass> prototypes_;
};

// An encoded frame, locally normalised so that a dim background counts as much as a bright face,
// with mean 0 and length 1. The dot product of two is their correlation.
Row pattern_of(const float* input);

}  // namespace facedir
