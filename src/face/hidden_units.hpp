#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"
#include "nn/forward.hpp"

namespace facedir {

// One unit's weights as a 30x32 picture in [0,1], with zero at one half.
Matrix unit_weights(const Layer& layer, int unit);

// The first hidden layer of a 960-input model, for showing it at work.
class HiddenUnits {
 public:
  // Throws for another kind of model.
  explicit HiddenUnits(const Model& model);

  // 0 if the inputs lead straight to the outputs.
  int count() const { return layer_ ? layer_->network().layers[0].units() : 0; }

  // Of the first thirty at most.
  const std::vector<Matrix>& weights() const { return weights_; }

  // Of those same units, for a 30x32 input.
  Row outputs(const Matrix& input) const;

 private:
  std::optional<ForwardPass> layer_;
  std::vector<Matrix> weights_;
};

// Throws unless it is a 960-input model.
void require_classifier(const Model& model);

}  // namespace facedir
