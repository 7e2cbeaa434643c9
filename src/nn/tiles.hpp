#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "nn/lanes.hpp"
#include "nn/matrix.hpp"

// The one matrix product of the engine, in register-sized tiles. `Arithmetic` says what the
// numbers are and what becomes of the sums:
//   Factor, Word, Vector          an element on the left, one on the right, and kLanes of those
//   kSums                         how many vectors of sums the registers can hold
//   start(column)                 the sums' first value
//   multiply_add(sums, &factor, vector)
//   finish(row, column, sums)

namespace facedir {

// A matrix whose element (i, j) is data[rows[i] + columns[j]]. Two offset tables describe a plain
// matrix, its transpose, chosen rows of it, or all the windows of a convolution, with no copying.
template <typename Word>
struct Gathered {
  const Word* data;
  std::span<const int> rows;
  std::span<const int> columns;
};

// Rows of `columns` words (a multiple of kLanes), `stride` words apart.
template <typename Word>
struct Strided {
  const Word* data;
  std::ptrdiff_t stride;
  int columns;
};

template <typename Arithmetic>
class TiledProduct {
 public:
  using Factor = typename Arithmetic::Factor;
  using Word = typename Arithmetic::Word;
  using Vector = typename Arithmetic::Vector;

  TiledProduct(Gathered<Factor> left, Strided<Word> right, Arithmetic arithmetic)
      : left_(left), right_(right), arithmetic_(arithmetic) {}

  void run() const {
    constexpr int kSums = Arithmetic::kSums;
    constexpr int kBand = 4 * kSums;  // rows that stay in cache while the columns go by
    const int rows = static_cast<int>(left_.rows.size());
    for (int first = 0; first < rows; first += kBand) {
      const int end = std::min(first + kBand, rows);
      for (int column = 0; column < right_.columns;) {
        const int vectors = (right_.columns - column) / kLanes;
        if (vectors >= 4 && rows <= 2) {
          column += panel<2, 4>(first, end, column);
        } else if (vectors == 3 || (vectors % 3 == 0 && rows < kSums)) {
          column += panel<kSums / 3, 3>(first, end, column);
        } else if (vectors >= 2) {
          column += panel<kSums / 2, 2>(first, end, column);
        } else {
          column += panel<8, 1>(first, end, column);
        }
      }
    }
  }

 private:
  // Returns the number of columns done.
  template <int kRows, int kVectors>
  int panel(int row, int end, int column) const {
    for (; row + kRows <= end; row += kRows) tile<kRows, kVectors>(row, column);
    if constexpr (kRows > 1) {
      if (row < end) panel<kRows - 1, kVectors>(row, end, column);
    }
    return kVectors * kLanes;
  }

  template <int kRows, int kVectors>
  [[gnu::noinline]] void tile(int row, int column) const {
    const Arithmetic arithmetic = arithmetic_;  // a copy that the stores cannot alias
    const Factor* left[kRows];
    Vector sums[kRows][kVectors];
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) {
      left[i] = left_.data + left_.rows[row + i];
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) sums[i][v] = arithmetic.start(column + v * kLanes);
    }
    const Word* right = right_.data + column;
    const std::ptrdiff_t stride = right_.stride;
#pragma GCC unroll 2
    for (const int offset : left_.columns) {
#pragma GCC unroll 8
      for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) {
          Arithmetic::multiply_add(sums[i][v], left[i] + offset, load<Vector>(right + v * kLanes));
        }
      }
      right += stride;
    }
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) {
        arithmetic.finish(row + i, column + v * kLanes, sums[i][v]);
      }
    }
  }

  Gathered<Factor> left_;
  Strided<Word> right_;
  Arithmetic arithmetic_;
};

}  // namespace facedir
