#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "nn/matrix.hpp"
#include "nn/numbers.hpp"

// The one matrix product of the engine.

namespace facedir {

// A matrix whose word (i, j) starts at value rows[i] + columns[j] of `data`. Two offset tables
// describe a plain matrix, its transpose, chosen rows of it, or all the windows of a convolution,
// with no copying.
struct Gathered {
  const void* data;
  std::span<const int> rows;
  std::span<const int> columns;
  Number number = Number::float32;
};

// Rows of `columns` 32-bit words (a multiple of kRowPadding), one after another. Each word holds
// as many values as one of the left factor does; beside bytes, they are signed bytes.
struct Packed {
  const void* data;
  int columns;
};

// Row i starts at value rows[i] of `data`.
struct Scattered {
  void* data = nullptr;
  std::span<const int> rows;
  Number number = Number::float32;
};

constexpr float kUnbounded = std::numeric_limits<float>::infinity();

// What becomes of the sums: sums * scale + bias + addend * addend_scale, kept from `floor` to
// `ceiling`. Null parts are left out.
struct Epilogue {
  const float* scale = nullptr;  // one for each column, as is the bias
  const float* bias = nullptr;
  Scattered addend;  // may be the result itself
  float addend_scale = 1;
  float floor = -kUnbounded;
  float ceiling = kUnbounded;
};

void multiply(Gathered left, Packed right, Scattered result, const Epilogue& epilogue = {});

// Its two steps. Sums are made a block at a time, which stays in the first-level cache for the
// epilogue.
constexpr int kBlockColumns = 64;
struct Block {
  int first_row;
  int rows;
  int first_column;
  int columns;
  float* sums;               // kBlockColumns to a row
  bool stays_whole = false;  // sums of int16 are then left as 32-bit whole numbers, which wrap
};
void sum_block(const Gathered& left, Packed right, const Block& block);
void finish_block(const Block& block, const Epilogue& epilogue, const Scattered& result);

// 96 columns go faster as two halves than as 64 and 32.
constexpr int block_width(int columns) {
  return columns % kBlockColumns != 0 && columns % 48 == 0 ? 48 : kBlockColumns;
}

// result += left * right, for long sums.
void multiply_add(Gathered left, Packed right, Scattered result);

// One row of `2 * pairs` floats times weights that are packed as for int16, then scaled and biased.
// A lone row spends its time reading the weights, and these are half the size of floats.
void multiply_row(const float* row, int pairs, Packed right, float* result, const float* scale,
                  const float* bias);

// Storage for packed words.
using Words32 = Eigen::Matrix<std::uint32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Lays out `weights`, times each column's `gain` if there is one, for a left factor of such
// numbers. Rows come in runs of `run` whose values lie side by side, and no word spans two runs.
void pack(const Matrix& weights, int run, Number number, Words32& words,
          const float* gain = nullptr);

template <typename Words>
Packed packed(const Words& words, Eigen::Index first_row = 0) {
  return {words.data() + first_row * words.cols(), static_cast<int>(words.cols())};
}

// 0, step, 2 * step, ...: the offset table of evenly spaced rows or columns.
std::vector<int> ramp(Eigen::Index count, Eigen::Index step = 1);

constexpr std::array<int, 1> kOneRow{0};

// The offset table of chosen rows.
std::vector<int> row_offsets(const Matrix& matrix, std::span<const int> rows);

// left * right and leftᵀ * right, where `right` is padded. `left` may be padded too.
Matrix product(const Matrix& left, const Matrix& right);
Matrix transposed_product(const Matrix& left, const Matrix& right);

}  // namespace facedir
