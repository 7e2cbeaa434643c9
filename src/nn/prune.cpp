#include "nn/prune.hpp"

#include <Eigen/Cholesky>
#include <vector>

#include "nn/forward.hpp"

namespace facedir {
namespace {

// Drops the unit that the others can best imitate, and gives them its work: its outputs on the
// training examples are fitted by least squares, and the fit is folded into the layer above.
Network without_a_unit(Network network, std::size_t index, const Matrix& inputs) {
  Network lower = network;
  lower.layers.resize(index + 1);
  const Eigen::MatrixXd outputs = ForwardPass(lower).run(inputs).cast<double>();
  const Eigen::RowVectorXd mean = outputs.colwise().mean();
  const Eigen::MatrixXd centred = outputs.rowwise() - mean;
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(mean.size(), mean.size());
  const Eigen::MatrixXd precision =
      (centred.transpose() * centred + 1e-3 * identity).eval().llt().solve(identity);

  Layer& layer = network.layers[index];
  Layer& above = network.layers[index + 1];
  // 1 / precision(h, h) is what the others leave unexplained of unit h.
  const Eigen::VectorXd importance = above.weights.cast<double>().rowwise().squaredNorm();
  Eigen::Index unit = 0;
  importance.cwiseQuotient(precision.diagonal()).minCoeff(&unit);
  Eigen::VectorXd imitation = -precision.col(unit) / precision(unit, unit);
  imitation[unit] = 0;
  const Row outgoing = above.weights.row(unit);
  above.weights += imitation.cast<float>() * outgoing;
  above.bias += static_cast<float>(mean[unit] - mean.dot(imitation)) * outgoing;

  std::vector<int> kept;
  for (int other = 0; other < layer.units(); ++other) {
    if (other != unit) kept.push_back(other);
  }
  layer.weights = layer.weights(Eigen::all, kept).eval();
  layer.bias = layer.bias(Eigen::all, kept).eval();
  above.weights = above.weights(kept, Eigen::all).eval();
  return network;
}

}  // namespace

Network prune(Network network, const Examples& training, const Examples& validation, Loss loss,
              const std::function<Network(const Network&)>& retrain,
              const std::function<bool()>& stop) {
  const double accuracy = score(network, loss, validation).accuracy;
  const auto holds_up = [&](const Network& smaller) {
    return score(smaller, loss, validation).accuracy >= accuracy;
  };
  for (std::size_t index = network.layers.size() - 1; index-- > 0;) {
    while (network.layers[index].units() > 1 && !(stop && stop())) {
      Network smaller = without_a_unit(network, index, training.inputs);
      if (!holds_up(smaller)) smaller = retrain(smaller);
      if (!holds_up(smaller)) break;
      network = std::move(smaller);
    }
  }
  return network;
}

}  // namespace facedir
