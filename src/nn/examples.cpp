#include "nn/examples.hpp"

#include <utility>

#include "nn/forward.hpp"

namespace facedir {

int count_right(const Matrix& answers, const Matrix& targets) {
  int right = 0;
  for (Eigen::Index row = 0; row < answers.rows(); ++row) {
    right += static_cast<int>(is_right({answers.row(row).data(), answers.cols()},
                                       {targets.row(row).data(), targets.cols()}));
  }
  return right;
}

Score score_sums(Matrix sums, Activation activation, Loss loss, const Matrix& targets) {
  int right = count_right(sums, targets);
  activate(activation, {sums.data(), sums.size()});
  if (sums.cols() == 1) right = count_right(sums, targets);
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
