#include "nn/amx.hpp"

#if defined(__x86_64__) && defined(__linux__)
#include <immintrin.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace facedir::amx {
namespace {

using Ints = Avx512::Ints;
constexpr int kSide = 16;  // of a tile, in words
constexpr int kPair = 2 * kSide;

// Linux lends the tiles only to a process that asks.
bool may_use_tiles() {
  constexpr int kRequestPermission = 0x1023;
  constexpr int kTileData = 18;
  static const bool is_granted = syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
  return is_granted;
}

// All eight tiles, at full size, for as long as it lives. Other code in the thread may want others.
class Tiles {
 public:
  Tiles() {
    alignas(64) static constexpr auto kShapes = [] {
      std::array<std::uint8_t, 64> bytes{1};  // palette 1
      for (int tile = 0; tile < 8; ++tile) {
        bytes[16 + 2 * tile] = 4 * kSide;
        bytes[48 + tile] = kSide;
      }
      return bytes;
    }();
    __asm__ volatile("ldtilecfg %0" : : "m"(kShapes));
  }
  ~Tiles() { __asm__ volatile("tilerelease"); }
  Tiles(const Tiles&) = delete;
  Tiles& operator=(const Tiles&) = delete;
};

// Rows of words, `stride` words apart.
struct Strided {
  const std::uint32_t* words;
  std::ptrdiff_t stride;
};

template <int kTile>
FACEDIR_INLINE void load_tile(const std::uint32_t* words, std::ptrdiff_t stride) {
  __asm__ volatile("tileloadd (%0,%1,4), %%tmm%c2"
                   :
                   : "r"(words), "r"(stride), "i"(kTile)
                   : "memory");
}

template <int kTile>
FACEDIR_INLINE void store_tile(void* sums) {
  __asm__ volatile("tilestored %%tmm%c2, (%0,%1,4); tilezero %%tmm%c2"
                   :
                   : "r"(sums), "r"(std::ptrdiff_t{kBlockColumns}), "i"(kTile)
                   : "memory");
}

template <typename Value, int kSums, int kLeft, int kRight>
FACEDIR_INLINE void add_product() {
  if constexpr (std::is_same_v<Value, Bfloat16>) {
    __asm__ volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0"
                     :
                     : "i"(kSums), "i"(kLeft), "i"(kRight));
  } else {
    __asm__ volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0"
                     :
                     : "i"(kSums), "i"(kLeft), "i"(kRight));
  }
}

// Up to 2 x 2 tiles of sums, which start as zeros and are left so. The first tile of `left` ends in
// `spare` zeros, so that the last one reads nothing beyond `right`.
template <typename Value, bool kIsTall, bool kIsWide>
void sum_tiles(Strided left, Strided right, int terms, int spare, float* sums) {
  for (int term = 0; term < terms + spare; term += kSide) {
    const std::uint32_t* weights = right.words + std::max(term - spare, 0) * right.stride;
    load_tile<4>(left.words + term, left.stride);
    load_tile<6>(weights, right.stride);
    add_product<Value, 0, 4, 6>();
    if (kIsWide) load_tile<7>(weights + kSide, right.stride);
    if (kIsWide) add_product<Value, 1, 4, 7>();
    if (kIsTall) load_tile<5>(left.words + kSide * left.stride + term, left.stride);
    if (kIsTall) add_product<Value, 2, 5, 6>();
    if (kIsTall && kIsWide) add_product<Value, 3, 5, 7>();
  }
  store_tile<0>(sums);
  if (kIsWide) store_tile<1>(sums + kSide);
  if (kIsTall) store_tile<2>(sums + kSide * kBlockColumns);
  if (kIsTall && kIsWide) store_tile<3>(sums + kSide * kBlockColumns + kSide);
}

// A tile loads only evenly spaced rows, so the left factor is copied out, some rows at a time.
template <typename Value>
class Staging {
 public:
  explicit Staging(const Gathered& left)
      : left_(left), terms_(static_cast<int>(left.columns.size())), spare_(-terms_ & (kSide - 1)) {
    // An odd number of cache lines to a row spreads a tile over the cache's sets.
    stride_ = (terms_ + spare_ + kSide) | kSide;
    thread_local Words32 storage;
    if (storage.size() < kPair * stride_) storage.resize(kPair, stride_);
    words_ = storage.data();
    is_transposed_ = left.rows.size() % kSide == 0;
    for (std::size_t row = 0; is_transposed_ && row < left.rows.size(); ++row) {
      is_transposed_ = row % kSide == 0 || left.rows[row] == left.rows[row - 1] + kPerWord;
    }
    is_transposed_ = is_transposed_ && spare_ == 0;
    for (int term = 0; term < terms_ && !is_transposed_; ++term) {
      const int place = term < kSide - spare_ ? term : term + spare_;
      const bool goes_on = term > 0 && place != kSide && runs_.back().length < kSide &&
                           left.columns[term] == left.columns[term - 1] + kPerWord;
      if (!goes_on) runs_.push_back({left.columns[term], place, 0});
      ++runs_.back().length;
    }
  }

  // Word by word, copying would take longer than the product.
  bool is_quick() const { return std::ssize(runs_) * 3 <= terms_; }
  int spare() const { return spare_; }

  Strided copy(int first_row, int rows) {
    Avx512::run([=, this](Avx512 /*isa*/) {
      if (is_transposed_) {
        for (int row = 0; row < rows; row += kSide) transpose_rows(first_row + row, row);
      } else {
        copy_runs(left_.rows.subspan(first_row, rows));
      }
    });
    return {words_, stride_};
  }

 private:
  static constexpr int kPerWord = 4 / sizeof(Value);
  struct Run {
    int from;  // in values
    int to;    // in words, as is the length
    int length;
  };

  // Each store runs on in zeros, which the next one overwrites.
  [[FACEDIR_AVX512]] void copy_runs(std::span<const int> rows) {
    const auto* values = static_cast<const Value*>(left_.data);
    const std::ptrdiff_t stride = stride_;
    for (const Run run : runs_) {
      const __mmask16 mask = (1U << run.length) - 1;
      std::uint32_t* to = words_ + run.to;
#pragma GCC unroll 4
      for (const int row : rows) {
        store(to, _mm512_maskz_loadu_epi32(mask, values + run.from + row));
        to += stride;
      }
    }
  }

  // Four perfect shuffles transpose 16 x 16 words.
  FACEDIR_INLINE void transpose_rows(int row, int place) {
    const Value* from = static_cast<const Value*>(left_.data) + left_.rows[row];
    const int* columns = left_.columns.data();
    const std::ptrdiff_t stride = stride_;
    std::uint32_t* to = words_ + place * stride;
    for (int term = 0, terms = terms_; term < terms; term += kSide) {
      Ints rounds[5][kSide];
#pragma GCC unroll 16
      for (int i = 0; i < kSide; ++i) rounds[0][i] = load<Ints>(from + columns[term + i]);
#pragma GCC unroll 32
      for (int k = 0; k < 4 * 8; ++k) {
        const Ints& a = rounds[k / 8][k % 8];
        const Ints& b = rounds[k / 8][k % 8 + 8];
        Ints* pair = &rounds[k / 8 + 1][k % 8 * 2];
        pair[0] =
            __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        pair[1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14,
                                          30, 15, 31);
      }
#pragma GCC unroll 16
      for (int i = 0; i < kSide; ++i) store(to + i * stride + term, rounds[4][i]);
    }
  }

  const Gathered& left_;
  int terms_;
  int spare_;
  std::ptrdiff_t stride_;
  std::uint32_t* words_;
  bool is_transposed_;  // neighbours in memory are neighbouring rows, as in a weight's gradient
  std::vector<Run> runs_;
};

void to_floats(const Block& block) {
  Avx512::run([block](Avx512 /*isa*/) {
    for (int column = 0; column < block.columns; column += kSide) {
      for (int row = 0; row < block.rows; ++row) {
        float* sums = block.sums + row * kBlockColumns + column;
        store(sums, __builtin_convertvector(load<Ints>(sums), Avx512::Floats));
      }
    }
  });
}

template <typename Value>
bool multiply_tiles(const Gathered& left, Packed right, const Scattered& result,
                    const Epilogue& epilogue) {
  Staging<Value> staging(left);
  if (!staging.is_quick()) return false;
  constexpr std::array kSum{sum_tiles<Value, false, false>, sum_tiles<Value, false, true>,
                            sum_tiles<Value, true, false>, sum_tiles<Value, true, true>};
  const Tiles tiles;
  alignas(64) float sums[kPair * kBlockColumns];
  const int rows = static_cast<int>(left.rows.size());
  const auto* weights = static_cast<const std::uint32_t*>(right.data);
  for (int row = 0; row < rows; row += kPair) {
    const int height = std::min(kPair, rows - row);
    const Strided lines = staging.copy(row, height);
    for (int column = 0; column < right.columns; column += kBlockColumns) {
      const Block block{row, height, column, std::min(kBlockColumns, right.columns - column), sums};
      for (int done = 0; done < block.columns; done += kPair) {
        kSum[2 * (height > kSide) + (block.columns - done > kSide)](
            lines, {weights + column + done, right.columns}, static_cast<int>(left.columns.size()),
            staging.spare(), sums + done);
      }
      if constexpr (std::is_integral_v<Value>) to_floats(block);
      finish_block(block, epilogue, result);
    }
  }
  return true;
}

}  // namespace

bool try_multiply(const Gathered& left, Packed right, const Scattered& result,
                  const Epilogue& epilogue) {
  if (instruction_set() != InstructionSet::amx || left.rows.size() < kSide / 2 ||
      left.columns.size() < kSide) {
    return false;
  }
  if (left.number == Number::uint8) {
    return may_use_tiles() && multiply_tiles<std::uint8_t>(left, right, result, epilogue);
  }
  return left.number == Number::bfloat16 && may_use_tiles() &&
         multiply_tiles<Bfloat16>(left, right, result, epilogue);
}

}  // namespace facedir::amx

#else

bool facedir::amx::try_multiply(const Gathered& /*left*/, Packed /*right*/,
                                const Scattered& /*result*/, const Epilogue& /*epilogue*/) {
  return false;
}

#endif
