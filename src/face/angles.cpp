#include "face/angles.hpp"

#include <Eigen/LU>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>

namespace facedir {
namespace {

// A right-handed turn about the x (0), y (1) or z (2) axis.
Rotation turn_about(int axis, float degrees) {
  const int from = (axis + 1) % 3;
  const int to = (axis + 2) % 3;
  Rotation turn = Rotation::Identity();
  turn(from, from) = turn(to, to) = std::cos(degrees * kDegree);
  turn(to, from) = std::sin(degrees * kDegree);
  turn(from, to) = -turn(to, from);
  return turn;
}

}  // namespace

Rotation to_rotation(Angles angles) {
  return turn_about(0, -angles.pitch) * turn_about(1, angles.yaw) * turn_about(2, angles.roll);
}

Angles to_angles(const Rotation& rotation) {
  return {std::asin(std::clamp(rotation(0, 2), -1.0F, 1.0F)) / kDegree,
          std::atan2(rotation(1, 2), rotation(2, 2)) / kDegree,
          std::atan2(-rotation(0, 1), rotation(0, 0)) / kDegree};
}

Rotation nearest_rotation(const Rotation& matrix) {
  if (!matrix.allFinite()) return Rotation::Identity();
  const Eigen::JacobiSVD<Eigen::Matrix3f, Eigen::NoQRPreconditioner> svd(
      matrix, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Eigen::Matrix3f left = svd.matrixU();
  if (left.determinant() * svd.matrixV().determinant() < 0) left.col(2) *= -1;
  return left * svd.matrixV().transpose();
}

Rotation mirrored(const Rotation& rotation) {
  const Eigen::DiagonalMatrix<float, 3> mirror(-1, 1, 1);
  return mirror * rotation * mirror;
}

Rotation turned(const Rotation& rotation, int quarters) {
  Rotation result = rotation;
  for (int done = 0; done < (quarters & 3); ++done) {
    result.row(0).swap(result.row(1));
    result.row(0) *= -1;
  }
  return result;
}

int quarter_turns(const Rotation& rotation, float caution) {
  const Eigen::Vector3f crown = -rotation.col(1);
  // A head that is tipped far back or forward has its crown toward or away from the camera.
  if (crown.head<2>().norm() < 0.45F) return 0;
  const float lean = std::atan2(crown.x(), -crown.y()) / kDegree;
  // In profile, tipping leans the axis as lying down does, so it must go further.
  const float profile = facing(rotation).head<2>().squaredNorm();
  if (std::abs(lean) < 50 + 18 * caution * profile) return 0;
  return static_cast<int>(std::lround(lean / 90)) & 3;
}

float degrees_between(const Rotation& first, const Rotation& second) {
  const double chord = (first - second).norm() / std::sqrt(8.0);
  return static_cast<float>(2 * std::asin(std::min(chord, 1.0))) / kDegree;
}

}  // namespace facedir
