#include "nn/optimiser.hpp"

#include <Eigen/SVD>

#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("nn");

TEST_CASE("Adam gives the weights of PyTorch's AdamW") {
  // From torch.optim.AdamW(lr=0.1, betas=(0.9, 0.99), eps=0, weight_decay=0.5), in doubles.
  const Matrix gradients{{0.5F, -2, 0.01F}, {0.25F, 1, -0.03F}, {-1, 4, 0.02F}};
  const Matrix expected{{0.8500000F, -0.3750000F, -0.1000000F},
                        {0.7141552F, -0.3295801F, -0.0456702F},
                        {0.6990299F, -0.3587162F, -0.0452636F}};
  each_instruction_set([&] {
    Matrix weights{{1, -0.5F, 0}};
    Moments moments(weights);
    for (int step = 0; step < 3; ++step) {
      optimise(Optimiser::adam, {0.1F, 0.9F, 0.5F}, step + 1, -gradients.row(step), moments,
               weights);
      CHECK(largest_gap(weights, expected.row(step)) < 1e-6);
    }
  });
}

// By the singular value decomposition, in doubles: the iteration changes only the singular values.
Eigen::MatrixXd newton_schulz(const Eigen::MatrixXd& matrix) {
  const Eigen::JacobiSVD<Eigen::MatrixXd> svd(matrix, Eigen::ComputeThinU | Eigen::ComputeThinV);
  Eigen::ArrayXd sizes = svd.singularValues();
  sizes /= std::pow(sizes.pow(4).sum(), 0.25);
  for (int round = 0; round < 4; ++round) {
    sizes = 3.4445 * sizes - 4.7750 * sizes.pow(3) + 2.0315 * sizes.pow(5);
  }
  CHECK(sizes.minCoeff() > 0.6);
  CHECK(sizes.maxCoeff() < 1.25);
  return svd.matrixU() * sizes.matrix().asDiagonal() * svd.matrixV().transpose();
}

TEST_CASE("Muon steps along the orthogonalised Nesterov momentum") {
  each_instruction_set([] {
    Random random(26);
    for (const auto& [rows, columns] : {std::pair{40, 7}, {5, 20}}) {
      Matrix weights = random_matrix(rows, columns, random, -1);
      Moments moments(weights);
      Eigen::MatrixXd expected = weights.cast<double>();
      Eigen::MatrixXd velocity = 0 * expected;
      for (int step = 1; step <= 3; ++step) {
        const Matrix downhill = random_matrix(rows, columns, random, -1);
        optimise(Optimiser::muon, {0.1F, 0.9F, 0.5F}, step, downhill, moments, weights);
        velocity = 0.9 * velocity + downhill.cast<double>();
        expected = 0.95 * expected + 0.1 * 0.2 * std::sqrt(std::max(rows, columns)) *
                                         newton_schulz(downhill.cast<double>() + 0.9 * velocity);
        CHECK(largest_gap(weights, expected.cast<float>()) < 1e-5);
      }
    }
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
