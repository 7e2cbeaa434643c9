#pragma once

#include <algorithm>
#include <iterator>
#include <type_traits>

#include "base/simd.hpp"
#include "nn/network.hpp"

// Winograd's minimal filtering (Lavin and Gray, 2016) makes a square tile of a convolution's pixels
// with fewer multiplications. Along one axis, the outputs are Aᵀ[(G g) ⊙ (Bᵀ d)] for weights g and
// inputs d. To keep G whole, they come out kGain times too large over both axes.
// A 4x4 window of stride 2 counts as a 2x2 one on pixels that each hold four.

namespace facedir {

// F(outputs, taps)
template <int kOutputs, int kTaps>
struct Filter;

template <>
struct Filter<2, 3> {
  static constexpr int kBT[4][4] = {{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}};
  static constexpr int kG[4][3] = {{2, 0, 0}, {1, 1, 1}, {1, -1, 1}, {0, 0, 2}};
  static constexpr int kAT[2][4] = {{1, 1, 1, 0}, {0, 1, -1, -1}};
  static constexpr int kGain = 4;
};

template <>
struct Filter<2, 2> {
  static constexpr int kBT[3][3] = {{1, -1, 0}, {0, 1, 0}, {0, -1, 1}};
  static constexpr int kG[3][2] = {{1, 0}, {1, 1}, {0, 1}};
  static constexpr int kAT[2][3] = {{1, 1, 0}, {0, 1, 1}};
  static constexpr int kGain = 1;
};

template <>
struct Filter<4, 3> {
  static constexpr int kBT[6][6] = {{4, 0, -5, 0, 1, 0},  {0, -4, -4, 1, 1, 0},
                                    {0, 4, -4, -1, 1, 0}, {0, -2, -1, 2, 1, 0},
                                    {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1}};
  static constexpr int kG[6][3] = {{6, 0, 0}, {-4, -4, -4}, {-4, 4, -4},
                                   {1, 2, 4}, {1, -2, 4},   {0, 0, 6}};
  static constexpr int kAT[4][6] = {
      {1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 4}};
  static constexpr int kGain = 576;
};

template <>
struct Filter<4, 2> {
  static constexpr int kBT[5][5] = {
      {2, -1, -2, 1, 0}, {0, -2, -1, 1, 0}, {0, 2, -3, 1, 0}, {0, -1, 0, 1, 0}, {0, 2, -1, -2, 1}};
  static constexpr int kG[5][2] = {{3, 0}, {-3, -3}, {-1, 1}, {1, 2}, {0, 6}};
  static constexpr int kAT[4][5] = {
      {1, 1, 1, 1, 0}, {0, 1, -1, 2, 0}, {0, 1, 1, 4, 0}, {0, 1, -1, 8, 1}};
  static constexpr int kGain = 36;
};

template <typename F>
constexpr int kPoints = std::size(F::kG);
template <typename F>
constexpr int kProducts = kPoints<F>* kPoints<F>;
template <typename F>
constexpr int kTileSide = std::size(F::kAT);
template <typename F>
constexpr int kStride = std::size(F::kG[0]) == 2 ? 2 : 1;

inline bool has_filter(Window window, int channels) {
  return channels % kRowPadding == 0 &&
         ((window.size == 3 && window.stride == 1) || (window.size == 4 && window.stride == 2));
}

// Calls `visit` with the filter for a window that has one.
template <int kOutputs, typename Visit>
void with_filter(Window window, Visit visit) {
  if (window.stride == 1) return visit(Filter<kOutputs, 3>{});
  visit(Filter<kOutputs, 2>{});
}

inline int tile_count(Shape shape, int side) {
  return ((shape.height + side - 1) / side) * ((shape.width + side - 1) / side);
}

// The top left pixel of a tile, counted through all examples. Where tiles do not divide a side, the
// last two overlap.
inline int corner_of(int tile, Shape shape, int side) {
  const int across = (shape.width + side - 1) / side;
  const int down = (shape.height + side - 1) / side;
  return tile / across / down * shape.pixels() +
         std::min(tile / across % down * side, shape.height - side) * shape.width +
         std::min(tile % across * side, shape.width - side);
}

// A square of runs of values.
template <typename Value>
struct Square {
  Value* first;
  std::ptrdiff_t down;
  std::ptrdiff_t across;

  Value* at(int y, int x) const { return first + y * down + x * across; }
};

// A gradient goes back through a transform by its transpose.
enum class Transform { plain, transposed, transposed_and_added };

struct Unchanged {
  void operator()(const auto& /*vector*/) const {}
};

// to = T from Tᵀ at each of `length` places, a multiple of 16; `finish` may change each vector
// before it is stored. Unrolled, T's zeros and ones cost nothing.
template <const auto& kT, typename Isa, Transform kHow = Transform::plain, typename From,
          typename To, typename Finish = Unchanged>
FACEDIR_INLINE void transform_square(Square<From> from, Square<To> to, int length,
                                     Finish finish = {}) {
  using Value = std::remove_const_t<From>;
  constexpr bool kIsPlain = kHow == Transform::plain;
  constexpr int kOut = kIsPlain ? std::size(kT) : std::size(kT[0]);
  constexpr int kIn = kIsPlain ? std::size(kT[0]) : std::size(kT);
  constexpr int kLanes = std::min<int>(4 * Isa::kLanes / sizeof(Value), kRowPadding);
  using Vector = typename VectorOf<Value, kLanes>::Type;
  const auto combine = [](int row, const Vector(&terms)[kIn], Vector& sum) {
    bool is_first = true;
#pragma GCC unroll 6
    for (int k = 0; k < kIn; ++k) {
      const int factor = kIsPlain ? kT[row][k] : kT[k][row];
      if (factor == 0) continue;
      const Vector term = terms[k] * static_cast<Value>(factor);
      sum = is_first ? term : sum + term;
      is_first = false;
    }
  };
  for (int at = 0; at < length; at += kLanes) {
    Vector half[kOut][kIn] = {};
#pragma GCC unroll 6
    for (int y = 0; y < kIn; ++y) {
      Vector line[kIn];
#pragma GCC unroll 6
      for (int x = 0; x < kIn; ++x) line[x] = load<Vector>(from.at(y, x) + at);
#pragma GCC unroll 6
      for (int x = 0; x < kOut; ++x) combine(x, line, half[x][y]);
    }
#pragma GCC unroll 36
    for (int place = 0; place < kOut * kOut; ++place) {
      Vector sum{};
      combine(place % kOut, half[place / kOut], sum);
      To* result = to.at(place % kOut, place / kOut) + at;
      finish(sum);
      if (kHow == Transform::transposed_and_added) sum += load<Vector>(result);
      store(result, sum);
    }
  }
}

// The same between a window, whose pixels are `pixel` values and whose lines are `line` values
// apart, and its terms. Those of one product follow each other, `pitch` values from the next's.
template <typename F, const auto& kT, typename Isa, Transform kHow = Transform::plain,
          typename Pixel, typename Term>
FACEDIR_INLINE void transform_window(Pixel* window, int pixel, std::ptrdiff_t line, Term* terms,
                                     std::ptrdiff_t pitch) {
  const int length = kStride<F> * pixel;
  for (int phase = 0; phase < kStride<F>; ++phase) {
    const Square<Pixel> pixels{window + phase * line, kStride<F> * line, length};
    const Square<Term> products{terms + phase * length, kPoints<F> * pitch, pitch};
    if constexpr (kHow == Transform::plain) {
      transform_square<kT, Isa>(pixels, products, length);
    } else {
      transform_square<kT, Isa, kHow>(products, pixels, length);
    }
  }
}

// From a layer's weights, in rows of `columns` values and `pixel_rows` of them for each pixel of
// its window, to those of one product after another; or transposed, back again.
template <typename F, Transform kHow = Transform::plain, typename Weight, typename Term>
void transform_weights(Weight* weights, int pixel_rows, int columns, Term* products) {
  const int pixel = pixel_rows * columns;
  constexpr std::ptrdiff_t kSize = kStride<F> * std::size(F::kG[0]);
  vectorised([=]<typename Isa>(Isa /*isa*/) {
    transform_window<F, F::kG, Isa, kHow>(weights, pixel, kSize * pixel, products,
                                          std::ptrdiff_t{kStride<F> * kStride<F>} * pixel);
  });
}

}  // namespace facedir
