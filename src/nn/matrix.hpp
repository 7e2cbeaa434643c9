#pragma once

#include <Eigen/Core>

namespace facedir {

// Row-major throughout: a row is one example, or the weights that leave one input.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::RowVectorXf;
using MatrixView = Eigen::Map<const Matrix, Eigen::Unaligned, Eigen::OuterStride<>>;

// The kernels work on rows padded to a multiple of this, which every vector width divides.
constexpr int kRowPadding = 16;

constexpr int padded(Eigen::Index columns) {
  return static_cast<int>(columns + kRowPadding - 1) / kRowPadding * kRowPadding;
}

// Copies `source` into `target`, followed by zero columns up to a multiple of kRowPadding.
template <typename Source>
void copy_padded(const Source& source, Matrix& target) {
  if (target.rows() != source.rows() || target.cols() != padded(source.cols())) {
    target.setZero(source.rows(), padded(source.cols()));
  }
  target.leftCols(source.cols()) = source;
}

}  // namespace facedir
