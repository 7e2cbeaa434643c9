#include "nn/product.hpp"

namespace facedir {
namespace {

struct FloatSums {
  using Factor = float;
  using Word = float;
  using Vector = Lanes;
  static constexpr int kSums = 12;  // of 16 registers
  static void multiply_add(Lanes& sums, const float* factor, Lanes vector) {
    sums += *factor * vector;
  }
};

struct AssignedSums : FloatSums {
  Scattered result;
  const float* bias;
  float floor;

  Lanes start(int column) const { return bias != nullptr ? load(bias + column) : Lanes{}; }
  void finish(int row, int column, Lanes sums) const {
    store(result.data + result.rows[row] + column, at_least(sums, floor));
  }
};

struct AddedSums : FloatSums {
  Scattered result;

  static Lanes start(int /*column*/) { return Lanes{}; }
  void finish(int row, int column, Lanes sums) const {
    float* place = result.data + result.rows[row] + column;
    store(place, load(place) + sums);
  }
};

}  // namespace

void multiply(Gathered<float> left, Strided<float> right, Scattered result, const float* bias,
              float floor) {
  TiledProduct(left, right, AssignedSums{{}, result, bias, floor}).run();
}

void multiply_add(Gathered<float> left, Strided<float> right, Scattered result) {
  constexpr std::size_t kPiece = 192;  // terms whose operands fit the first-level cache
  for (std::size_t done = 0; done < left.columns.size(); done += kPiece) {
    const auto terms = left.columns.subspan(done, std::min(kPiece, left.columns.size() - done));
    const Strided<float> rows{right.data + done * right.stride, right.stride, right.columns};
    TiledProduct(Gathered<float>{left.data, left.rows, terms}, rows, AddedSums{{}, result}).run();
  }
}

std::vector<int> ramp(Eigen::Index count, Eigen::Index step) {
  std::vector<int> offsets(count);
  for (int i = 0; i < count; ++i) offsets[i] = static_cast<int>(i * step);
  return offsets;
}

std::vector<int> row_offsets(const Matrix& matrix, std::span<const int> rows) {
  std::vector<int> offsets(rows.begin(), rows.end());
  for (int& offset : offsets) offset *= static_cast<int>(matrix.cols());
  return offsets;
}

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result(left.rows(), right.cols());
  multiply({left.data(), ramp(left.rows(), left.cols()), ramp(right.rows())}, strided(right),
           {result.data(), ramp(result.rows(), result.cols())});
  return result;
}

Matrix transposed_product(const Matrix& left, const Matrix& right) {
  Matrix result = Matrix::Zero(left.cols(), right.cols());
  multiply_add({left.data(), ramp(left.cols()), ramp(left.rows(), left.cols())}, strided(right),
               {result.data(), ramp(result.rows(), result.cols())});
  return result;
}

}  // namespace facedir
