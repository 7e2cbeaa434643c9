#include "face/hidden_units.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace facedir {

void require_classifier(const Model& model) {
  if (!model.networks.contains("classifier")) {
    throw Error("only a 960-input model, such as classic, has weights that form pictures");
  }
}

Matrix unit_weights(const Layer& layer, int unit) {
  const Matrix weights =
      layer.weights.col(unit).reshaped<Eigen::RowMajor>(kClassicInput.height, kClassicInput.width);
  return 0.5F + 0.5F * weights.array() / (weights.cwiseAbs().maxCoeff() + 1e-12F);
}

HiddenUnits::HiddenUnits(const Model& model) {
  constexpr int kMostUnits = 30;
  require_classifier(model);
  Network network = model.main().network;
  if (network.layers.size() == 1) return;
  network.layers.resize(1);
  for (int unit = 0; unit < std::min(network.layers[0].units(), kMostUnits); ++unit) {
    weights_.push_back(unit_weights(network.layers[0], unit));
  }
  layer_.emplace(std::move(network));
}

Row HiddenUnits::outputs(const Matrix& input) const {
  if (!layer_) return {};
  return layer_->run(input.reshaped<Eigen::RowMajor>().transpose()).leftCols(weights_.size());
}

}  // namespace facedir
