#include "nn/examples.hpp"

#include <utility>

#include "nn/forward.hpp"

namespace facedir {

Score score_sums(Matrix sums, Activation activation, Loss loss, const Matrix& targets) {
  Eigen::Index right = 0;
  for (Eigen::Index row = 0; row < sums.rows(); ++row) {
    Eigen::Index answer = 0;
    sums.row(row).maxCoeff(&answer);
    if (targets(row, answer) == targets.row(row).maxCoeff()) ++right;
  }
  activate(activation, {sums.data(), sums.size()});
  if (sums.cols() == 1) right = ((sums - targets).array().abs() < 0.5F).count();
  const auto count = static_cast<double>(sums.rows());
  return {output_error(loss, {sums.data(), sums.size()}, {targets.data(), targets.size()}) / count,
          static_cast<double>(right) / count};
}

Score score(Network network, Loss loss, const Examples& examples) {
  const Activation activation = std::exchange(network.layers.back().activation, Activation::linear);
  return score_sums(ForwardPass(std::move(network)).run(examples.inputs), activation, loss,
                    examples.targets);
}

}  // namespace facedir
