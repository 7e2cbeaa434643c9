#include "learn/familiarity.hpp"

#include <algorithm>

#include "face/classifier.hpp"
#include "image/encoder.hpp"
#include "nn/forward.hpp"

namespace facedir {
namespace {

Matrix evenly_spread_rows(const Matrix& all, Eigen::Index limit) {
  Matrix some(std::min(all.rows(), limit), all.cols());
  for (Eigen::Index row = 0; row < some.rows(); ++row)
    some.row(row) = all.row(row * all.rows() / some.rows());
  return some;
}

Matrix patterns_of(const Matrix& inputs) {
  Matrix patterns = evenly_spread_rows(inputs, 2000);
  for (auto row : patterns.rowwise()) row = pattern_of(row.data());
  return patterns;
}

// k-means on the sphere. The result is a linear layer whose outputs are correlations.
Network find_prototypes(const Matrix& patterns) {
  const int count = std::clamp(static_cast<int>(patterns.rows()) / 4, 1, 64);
  Network network{kClassicInput, {}};
  network.add(count, Activation::linear);
  Matrix centres = evenly_spread_rows(patterns, count);
  for (int round = 0; round < 6; ++round) {
    network.layers[0].weights = centres.transpose();
    const Matrix likeness = ForwardPass(network).run(patterns);
    centres *= 1e-3F;  // a centre that nothing is near stays where it is
    for (Eigen::Index row = 0; row < patterns.rows(); ++row) {
      Eigen::Index nearest = 0;
      likeness.row(row).maxCoeff(&nearest);
      centres.row(nearest) += patterns.row(row);
    }
    for (auto centre : centres.rowwise()) centre.normalize();
  }
  network.layers[0].weights = centres.transpose();
  return network;
}

}  // namespace

void learn_familiarity(Model& model, const Matrix& training, const Matrix& validation) {
  const Matrix patterns = patterns_of(training);
  const Network prototypes = find_prototypes(patterns);
  model.networks["prototypes"] = {prototypes, {}};

  Eigen::VectorXf likeness = ForwardPass(prototypes)
                                 .run(validation.rows() > 0 ? patterns_of(validation) : patterns)
                                 .rowwise()
                                 .maxCoeff();
  std::sort(likeness.begin(), likeness.end());
  // Below nearly all of them, with a margin for a stranger in the same place.
  const float least = likeness[likeness.size() / 50];
  const Eigen::VectorXf brightness = training.rowwise().mean();
  model.familiarity = {std::min(0.78F * least, 0.5F), brightness.minCoeff() * 0.6F,
                       brightness.maxCoeff() * 1.3F};
}

}  // namespace facedir
