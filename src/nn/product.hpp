#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "nn/matrix.hpp"
#include "nn/tiles.hpp"

namespace facedir {

// Row i of a result starts at data[rows[i]].
struct Scattered {
  float* data;
  std::span<const int> rows;
};

constexpr float kNoFloor = -std::numeric_limits<float>::infinity();

// result = max(left * right + bias, floor), where a null `bias` is zero.
void multiply(Gathered<float> left, Strided<float> right, Scattered result,
              const float* bias = nullptr, float floor = kNoFloor);

// result += left * right. Rows of the result may overlap.
void multiply_add(Gathered<float> left, Strided<float> right, Scattered result);

// 0, step, 2 * step, ...: the offset table of evenly spaced rows or columns.
std::vector<int> ramp(Eigen::Index count, Eigen::Index step = 1);

constexpr std::array<int, 1> kOneRow{0};

// The offset table of chosen rows.
std::vector<int> row_offsets(const Matrix& matrix, std::span<const int> rows);

inline Strided<float> strided(const Matrix& matrix) {
  return {matrix.data(), matrix.cols(), static_cast<int>(matrix.cols())};
}

// left * right and leftᵀ * right, where `right` is padded. About twice as fast as Eigen's general
// product on the narrow shapes that occur here. `left` may be padded too.
Matrix product(const Matrix& left, const Matrix& right);
Matrix transposed_product(const Matrix& left, const Matrix& right);

}  // namespace facedir
