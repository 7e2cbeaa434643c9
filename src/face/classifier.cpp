#include "face/classifier.hpp"

#include "face/verdict.hpp"
#include "image/encoder.hpp"

namespace facedir {
namespace {

// Thresholded outputs often tie, so perceptrons are ranked by their sums.
Network without_thresholds(Network network) {
  Activation& activation = network.layers.back().activation;
  if (activation == Activation::threshold) activation = Activation::linear;
  return network;
}

}  // namespace

Classifier::Classifier(const Model& model)
    : model_(model), classifier_(without_thresholds(model.main().network), Precision::fast) {
  if (model.kind == ModelKind::whole_frame) {
    prototypes_.emplace(model.networks.at("prototypes").network);
  }
}

Detection Classifier::classify(const float* input, Scratch& scratch) const {
  const MatrixView result = classifier_.run(input, kClassicInput, 1, scratch.classifier);
  std::vector<float> outputs(result.data(), result.data() + result.cols());
  if (model_.main().network.layers.back().activation == Activation::threshold) {
    for (float& net : outputs) net = 0.5F + 0.5F * net / (1 + std::abs(net));  // > 0.5 if it fires
  }
  Detection face = judge(model_, std::move(outputs));
  if (const auto reason = strangeness(input, scratch)) {
    face.doubt = *reason;
    face.is_obscure = true;
  }
  return face;
}

std::optional<std::string> Classifier::strangeness(const float* input, Scratch& scratch) const {
  if (!prototypes_) return std::nullopt;
  const Eigen::Map<const Row> pixels(input, kClassicInput.size());
  const Familiarity& limits = model_.familiarity;
  std::string unlike = "unlike the pictures that this model learned from";
  const MatrixView likeness =
      prototypes_->run(pattern_of(input).data(), kClassicInput, 1, scratch.prototypes);
  if (likeness.maxCoeff() < limits.min_likeness) return unlike;
  if (pixels.mean() < limits.min_brightness) return unlike + ": much darker";
  if (pixels.mean() > limits.max_brightness) return unlike + ": much brighter";
  return std::nullopt;
}

Row pattern_of(const float* input) {
  Row pattern(kClassicInput.size());
  normalise(Eigen::Map<const Matrix>(input, kClassicInput.height, kClassicInput.width),
            Normalisation::local,
            Eigen::Map<Matrix>(pattern.data(), kClassicInput.height, kClassicInput.width));
  pattern.array() -= pattern.mean();
  return pattern / std::max(pattern.norm(), 1.0F);
}

}  // namespace facedir
