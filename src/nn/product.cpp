#include "nn/product.hpp"

#include <algorithm>

#include "nn/amx.hpp"
#include "nn/instructions.hpp"

namespace facedir {
namespace {

// kRows x kVectors vectors of sums, held in registers. A small tile would wait for each addition
// before it could start the next, so it deals its terms out to several sets of sums.
template <typename Isa, typename Value, int kRows, int kVectors>
struct Tile {
  static constexpr bool kIsWhole = std::is_integral_v<Value>;
  static constexpr int kSets = std::max(8 / (kRows * kVectors), 1);
  using Floats = typename Isa::Floats;
  using Sums = std::conditional_t<kIsWhole, typename Isa::Ints, Floats>;
  using Set = Sums[kRows][kVectors];

  FACEDIR_INLINE static void add_term(Set& sums, const Value* const* left, std::ptrdiff_t offset,
                                      const std::uint32_t* right) {
    using Weights = std::conditional_t<std::is_same_v<Value, float>, Floats, typename Isa::Ints>;
    Weights weights[kVectors];
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) weights[v] = load<Weights>(right + v * Isa::kLanes);
#pragma GCC unroll 12
    for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) {
        if constexpr (std::is_same_v<Value, float>) {
          sums[i][v] += left[i][offset] * weights[v];
        } else {
          Instructions<Isa>::dot(Value{}, sums[i][v], load<std::int32_t>(left[i] + offset),
                                 weights[v]);
        }
      }
    }
  }

  FACEDIR_INLINE static void compute(const Gathered& left, int row, const std::uint32_t* right,
                                     std::ptrdiff_t stride, float* result, bool stays_whole) {
    const Value* lines[kRows];
    Set sums[kSets];
#pragma GCC unroll 12
    for (int i = 0; i < kRows; ++i) {
      lines[i] = static_cast<const Value*>(left.data) + left.rows[row + i];
#pragma GCC unroll 8
      for (int k = 0; k < kSets * kVectors; ++k) sums[k / kVectors][i][k % kVectors] = Sums{};
    }
    const int* term = left.columns.data();
    const int* end = term + left.columns.size();
    for (; kSets > 1 && end - term >= kSets; term += kSets) {
#pragma GCC unroll 8
      for (int set = 0; set < kSets; ++set, right += stride) {
        add_term(sums[set], lines, term[set], right);
      }
    }
    for (; term < end; ++term, right += stride) add_term(sums[0], lines, *term, right);
#pragma GCC unroll 24
    for (int k = 0; k < kRows * kVectors; ++k) {
      const int i = k / kVectors;
      const int v = k % kVectors;
#pragma GCC unroll 8
      for (int set = 1; set < kSets; ++set) sums[0][i][v] += sums[set][i][v];
      const bool is_kept = std::is_same_v<Value, std::int16_t> && stays_whole;
      store(result + i * kBlockColumns + v * Isa::kLanes,
            is_kept ? (Floats)sums[0][i][v] : __builtin_convertvector(sums[0][i][v], Floats));
    }
  }
};

// Fills kVectors of a block's columns, from `column` on, with the tallest tiles that fit.
template <typename Isa, typename Value, int kVectors>
int fill_panel(const Gathered& left, Packed right, const Block& block, int column) {
  // Whole numbers without VNNI need a register for each product before it is added.
  constexpr int kSpare = Isa::kRegisters == 32 ? 8 : 4;
  constexpr int kTallest = std::min((Isa::kRegisters - kSpare) / kVectors, 12);
  const auto* words = static_cast<const std::uint32_t*>(right.data) + block.first_column + column;
  int row = 0;
  const auto fill = [&]<int kRows>(std::integral_constant<int, kRows> /*height*/) {
    if (block.rows - row < kRows) return;
    Isa::run([&, first = row](Isa /*isa*/) {
      for (int at = first; at + kRows <= block.rows; at += kRows) {
        Tile<Isa, Value, kRows, kVectors>::compute(left, block.first_row + at, words, right.columns,
                                                   block.sums + at * kBlockColumns + column,
                                                   block.stays_whole);
      }
    });
    row = block.rows - (block.rows - row) % kRows;
  };
  fill(std::integral_constant<int, kTallest>{});
  if constexpr (kTallest > 4) fill(std::integral_constant<int, 4>{});
  fill(std::integral_constant<int, 1>{});
  return kVectors * Isa::kLanes;
}

template <typename Isa, typename Value>
void fill_block(const Gathered& left, Packed right, const Block& block) {
  if constexpr (Isa::kLanes == kRowPadding) {
    constexpr std::array kFill{fill_panel<Isa, Value, 1>, fill_panel<Isa, Value, 2>,
                               fill_panel<Isa, Value, 3>, fill_panel<Isa, Value, 4>};
    kFill[block.columns / kRowPadding - 1](left, right, block, 0);
  } else {
    for (int column = 0; column < block.columns;) {
      column += fill_panel<Isa, Value, Isa::kRegisters / 8>(left, right, block, column);
    }
  }
}

template <typename Isa, typename Addend, typename Result>
void store_block(const Block& block, const Epilogue& epilogue, const Scattered& result) {
  using Floats = typename Isa::Floats;
  Isa::run([&](Isa /*isa*/) {
    // Copies, which the stores cannot alias.
    const auto [scale, bias, addend, addend_scale, floor, ceiling] = epilogue;
    const bool is_bounded = floor > -kUnbounded;
    const int rows = block.rows;
    const int* result_rows = result.rows.data() + block.first_row;
    for (int done = 0; done < block.columns; done += Isa::kLanes) {
      const int column = block.first_column + done;
      const Floats factor = scale != nullptr ? load<Floats>(scale + column) : 1 - Floats{};
      const Floats offset = bias != nullptr ? load<Floats>(bias + column) : Floats{};
      const float* sums = block.sums + done;
      Result* results = static_cast<Result*>(result.data) + column;
      for (int row = 0, first = block.first_row; row < rows; ++row, sums += kBlockColumns) {
        Floats net = load<Floats>(sums) * factor + offset;
        if constexpr (!std::is_void_v<Addend>) {
          const auto* values = static_cast<const Addend*>(addend.data) + addend.rows[first + row];
          net += addend_scale * load_floats<Isa>(values + column);
        }
        if (is_bounded) Instructions<Isa>::clamp(net, floor, ceiling);
        store_floats<Isa>(results + result_rows[row], net);
      }
    }
  });
}

}  // namespace

void sum_block(const Gathered& left, Packed right, const Block& block) {
  with_processor([&]<typename Isa>(Isa /*isa*/) {
    with_type(left.number, [&]<typename Value>(Value /*type*/) {
      if constexpr (kMultiplies<Isa, Value>) fill_block<Isa, Value>(left, right, block);
    });
  });
}

void finish_block(const Block& block, const Epilogue& epilogue, const Scattered& result) {
  with_processor([&]<typename Isa>(Isa /*isa*/) {
    with_type(result.number, [&]<typename Result>(Result /*type*/) {
      with_type(epilogue.addend.number, [&]<typename Addend>(Addend /*type*/) {
        if constexpr (kMultiplies<Isa, Result> && kMultiplies<Isa, Addend>) {
          if (epilogue.addend.data == nullptr)
            return store_block<Isa, void, Result>(block, epilogue, result);
          store_block<Isa, Addend, Result>(block, epilogue, result);
        }
      });
    });
  });
}

void multiply(Gathered left, Packed right, Scattered result, const Epilogue& epilogue) {
  if (amx::try_multiply(left, right, result, epilogue)) return;
  constexpr int kBlockRows = 48;
  alignas(64) float sums[kBlockRows * kBlockColumns];
  const int rows = static_cast<int>(left.rows.size());
  const int width = block_width(right.columns);
  for (int row = 0; row < rows; row += kBlockRows) {
    for (int column = 0; column < right.columns; column += width) {
      const Block block{row, std::min(kBlockRows, rows - row), column,
                        std::min(width, right.columns - column), sums};
      sum_block(left, right, block);
      finish_block(block, epilogue, result);
    }
  }
}

void multiply_add(Gathered left, Packed right, Scattered result) {
  constexpr std::size_t kPiece = 128;  // terms whose operands fit the first-level cache
  const std::span<const int> terms = left.columns;
  for (std::size_t done = 0; done < terms.size(); done += kPiece) {
    left.columns = terms.subspan(done, std::min(kPiece, terms.size() - done));
    const auto* words = static_cast<const std::uint32_t*>(right.data) + done * right.columns;
    multiply(left, {words, right.columns}, result, {.addend = result});
  }
}

void multiply_row(const float* row, int pairs, Packed right, float* result, const float* scale,
                  const float* bias) {
  vectorised([=]<typename Isa>(Isa /*isa*/) {
    using Floats = typename Isa::Floats;
    using Words = typename Isa::template Vector<std::uint32_t>;
    const auto as_floats = [](const Words& high_halves, Floats& floats) {
      floats = __builtin_convertvector((typename Isa::Ints)high_halves, Floats);
    };
    const auto* words = static_cast<const std::uint32_t*>(right.data);
    for (int column = 0; column < right.columns; column += 2 * Isa::kLanes) {
      const int second = std::min(column + Isa::kLanes, right.columns - Isa::kLanes);
      Floats sums[2][2] = {};
      for (int pair = 0; pair < pairs; ++pair) {
#pragma GCC unroll 2
        for (int v = 0; v < 2; ++v) {
          const auto word = load<Words>(words + pair * right.columns + (v == 0 ? column : second));
          Floats weights;
          as_floats(word << 16U, weights);
          sums[v][0] += row[2 * pair] * weights;
          as_floats(word & 0xffff0000U, weights);
          sums[v][1] += row[2 * pair + 1] * weights;
        }
      }
#pragma GCC unroll 2
      for (int v = 0; v < 2; ++v) {
        const int at = v == 0 ? column : second;
        store(result + at, (sums[v][0] + sums[v][1]) * 0x1p-16F * load<Floats>(scale + at) +
                               load<Floats>(bias + at));
      }
    }
  });
}

void pack(const Matrix& weights, int run, Number number, Words32& words, const float* gain) {
  const int group = per_word(number);
  const int run_words = (run + group - 1) / group;
  const int columns = static_cast<int>(weights.cols());
  words.resize(weights.rows() / run * run_words, padded(columns));
  const Row ones = Row::Ones(gain != nullptr ? 0 : columns);
  with_type(number, [&]<typename Value>(Value /*type*/) {
    vectorised([&, gains = gain != nullptr ? gain : ones.data()](auto /*isa*/) {
      for (int row = 0; row < words.rows(); ++row) {
        std::uint32_t* word = &words(row, 0);
        each_index(words.cols(), [=](auto column) { word[column] = 0; });
        const int first = row % run_words * group;
        for (int part = 0; part < std::min(group, run - first); ++part) {
          const float* values = &weights(row / run_words * run + first + part, 0);
          const unsigned shift = part * 8 * sizeof(Value);
          each_index(columns, [=](auto column) {
            word[column] |= bits_as<Value>(values[column] * gains[column]) << shift;
          });
        }
      }
    });
  });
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
  multiply({left.data(), ramp(left.rows(), left.cols()), ramp(right.rows())}, packed(right),
           {result.data(), ramp(result.rows(), result.cols())});
  return result;
}

Matrix transposed_product(const Matrix& left, const Matrix& right) {
  Matrix result = Matrix::Zero(left.cols(), right.cols());
  multiply_add({left.data(), ramp(left.cols()), ramp(left.rows(), left.cols())}, packed(right),
               {result.data(), ramp(result.rows(), result.cols())});
  return result;
}

}  // namespace facedir
