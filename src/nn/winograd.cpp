#include "nn/winograd.hpp"

#include <algorithm>
#include <array>
#include <iterator>

namespace facedir {
namespace {

// Along one axis, two outputs are Aᵀ[(G g) ⊙ (Bᵀ d)] for weights g and inputs d.
struct ThreeTaps {
  static constexpr int kStride = 1;
  static constexpr int kBT[4][4] = {{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}};
  static constexpr int kG[4][3] = {{2, 0, 0}, {1, 1, 1}, {1, -1, 1}, {0, 0, 2}};  // doubled
  static constexpr int kAT[2][4] = {{1, 1, 1, 0}, {0, 1, -1, -1}};
  static constexpr float kScale = 0.25F;  // undoes that, along both axes
};

// A 4x4 window of stride 2 is a 2x2 one on pixels that each hold four.
struct TwoTaps {
  static constexpr int kStride = 2;
  static constexpr int kBT[3][3] = {{1, -1, 0}, {0, 1, 0}, {0, -1, 1}};
  static constexpr int kG[3][2] = {{1, 0}, {1, 1}, {0, 1}};
  static constexpr int kAT[2][3] = {{1, 1, 0}, {0, 1, 1}};
  static constexpr float kScale = 1;
};

template <typename Filter>
constexpr int kPoints = std::size(Filter::kG);

// A square of runs of values.
template <typename Value>
struct Square {
  Value* first;
  std::ptrdiff_t down;
  std::ptrdiff_t across;
};

// to = T from Tᵀ times `scale`, at each of `length` places, a multiple of 16. Unrolled, T's zeros
// and ones cost nothing.
template <const auto& kT, typename Isa, typename Value>
FACEDIR_INLINE void transform_square(Square<const Value> from, Square<Value> to, int length,
                                     Value scale = 1) {
  constexpr int kOut = std::size(kT);
  constexpr int kIn = std::size(kT[0]);
  constexpr int kLanes = std::min<int>(4 * Isa::kLanes / sizeof(Value), kRowPadding);
  using Vector = typename VectorOf<Value, kLanes>::Type;
  const auto combine = [](int row, const Vector(&terms)[kIn], Vector& sum) {
    bool is_first = true;
#pragma GCC unroll 4
    for (int k = 0; k < kIn; ++k) {
      if (kT[row][k] == 0) continue;
      const Vector term = terms[k] * static_cast<Value>(kT[row][k]);
      sum = is_first ? term : sum + term;
      is_first = false;
    }
  };
  for (int at = 0; at < length; at += kLanes) {
    Vector half[kOut][kIn] = {};
#pragma GCC unroll 4
    for (int y = 0; y < kIn; ++y) {
      Vector line[kIn];
#pragma GCC unroll 4
      for (int x = 0; x < kIn; ++x)
        line[x] = load<Vector>(from.first + y * from.down + x * from.across + at);
#pragma GCC unroll 4
      for (int x = 0; x < kOut; ++x) combine(x, line, half[x][y]);
    }
#pragma GCC unroll 16
    for (int place = 0; place < kOut * kOut; ++place) {
      Vector sum{};
      combine(place / kOut, half[place % kOut], sum);
      store(to.first + place / kOut * to.down + place % kOut * to.across + at, sum * scale);
    }
  }
}

// The same on a window whose pixels are `pixel` values and whose lines are `line` values apart. The
// results for one product follow each other, and are `pitch` values from the next product's.
template <typename Filter, const auto& kT, typename Isa>
FACEDIR_INLINE void transform_window(const std::int16_t* window, int pixel, std::ptrdiff_t line,
                                     std::int16_t* to, std::ptrdiff_t pitch) {
  const int length = Filter::kStride * pixel;
  for (int phase = 0; phase < Filter::kStride; ++phase) {
    transform_square<kT, Isa, std::int16_t>({window + phase * line, Filter::kStride * line, length},
                                            {to + phase * length, kPoints<Filter> * pitch, pitch},
                                            length);
  }
}

template <typename Filter>
Words32 transformed_weights(const Words32& weights, int size) {
  const auto pixel_rows = static_cast<int>(weights.rows()) / (size * size);
  const int rows = Filter::kStride * Filter::kStride * pixel_rows;
  const auto row = 2 * static_cast<int>(weights.cols());  // values
  Words32 result(kPoints<Filter> * kPoints<Filter> * rows, weights.cols());
  vectorised([&]<typename Isa>(Isa /*isa*/) {
    transform_window<Filter, Filter::kG, Isa>(
        reinterpret_cast<const std::int16_t*>(weights.data()), pixel_rows * row,
        std::ptrdiff_t{size} * pixel_rows * row, reinterpret_cast<std::int16_t*>(result.data()),
        std::ptrdiff_t{rows} * row);
  });
  return result;
}

// The top left pixel of a tile, counted through all examples. Along an odd side the last two tiles
// overlap.
int corner_of(int tile, Shape shape) {
  const int across = (shape.width + 1) / 2;
  const int down = (shape.height + 1) / 2;
  return tile / across / down * shape.pixels() +
         std::min(tile / across % down * 2, shape.height - 2) * shape.width +
         std::min(tile % across * 2, shape.width - 2);
}

}  // namespace

bool WinogradLayer::suits(Window window, int channels) {
  constexpr int kMostChannels = 1024;  // so that no 32-bit sum can overflow
  return channels % kRowPadding == 0 && channels <= kMostChannels &&
         ((window.size == 3 && window.stride == 1) || (window.size == 4 && window.stride == 2));
}

WinogradLayer::WinogradLayer(Window window, int channels, const Words32& weights)
    : stride_(window.stride),
      weights_(stride_ == 1 ? transformed_weights<ThreeTaps>(weights, window.size)
                            : transformed_weights<TwoTaps>(weights, window.size)),
      taps_(ramp(stride_ * stride_ * channels / 2, 2)) {}

void WinogradLayer::run(Plane& below, const LayerOffsets& offsets, Plane& result,
                        const Epilogue& epilogue, Scratch& scratch) const {
  if (stride_ == 1) return run_with<ThreeTaps>(below, offsets, result, epilogue, scratch);
  run_with<TwoTaps>(below, offsets, result, epilogue, scratch);
}

template <typename Filter>
void WinogradLayer::run_with(Plane& below, const LayerOffsets& offsets, Plane& result,
                             Epilogue epilogue, Scratch& scratch) const {
  constexpr int kTiles = 24;  // at a time
  constexpr int kProducts = kPoints<Filter> * kPoints<Filter>;
  // Each product has a spare row, or they would all compete for the same lines of the cache.
  constexpr int kProductPitch = (kTiles + 1) * kBlockColumns;
  const Shape shape = result.shape();
  const int terms = 2 * static_cast<int>(taps_.size());
  const int input_pitch = (kTiles + 1) * terms;
  scratch.inputs.resize(
      std::max<std::size_t>(scratch.inputs.size(), std::size_t{kProducts} * input_pitch));
  if (scratch.products.size() < kProducts * kProductPitch)
    scratch.products.resize(kProducts * kProductPitch);
  std::int16_t* inputs = scratch.inputs.data();
  float* products = scratch.products.data();
  alignas(64) float sums[4 * kTiles * kBlockColumns];
  std::array<int, kTiles> rows{};
  std::array<int, kTiles> windows{};
  std::array<int, 4 * kTiles> results{};
  std::array<int, 4 * kTiles> shortcuts{};
  for (int tile = 0; tile < kTiles; ++tile) rows[tile] = tile * terms;
  epilogue.addend.rows = shortcuts;

  const int tiles = result.examples() * ((shape.height + 1) / 2) * ((shape.width + 1) / 2);
  const auto columns = static_cast<int>(weights_.cols());
  for (int first = 0; first < tiles; first += kTiles) {
    const int count = std::min(kTiles, tiles - first);
    for (int tile = 0; tile < count; ++tile) {
      const int corner = corner_of(first + tile, shape);
      windows[tile] = offsets.windows[corner];
      for (int part = 0; part < 4; ++part) {
        const int pixel = corner + part / 2 * shape.width + part % 2;
        results[4 * tile + part] = offsets.results[pixel];
        if (!offsets.shortcuts.empty()) shortcuts[4 * tile + part] = offsets.shortcuts[pixel];
      }
    }
    vectorised([=, &windows, values = below.data<std::int16_t>(), pixel = below.depth(),
                line = below.line()]<typename Isa>(Isa /*isa*/) {
      for (int tile = 0; tile < count; ++tile) {
        transform_window<Filter, Filter::kBT, Isa>(values + windows[tile], pixel, line,
                                                   inputs + tile * terms, input_pitch);
      }
    });
    for (int column = 0; column < columns; column += block_width(columns)) {
      const int width = std::min(block_width(columns), columns - column);
      for (int product = 0; product < kProducts; ++product) {
        sum_block({inputs + product * input_pitch, rows, taps_, Number::int16},
                  packed(weights_, product * std::ssize(taps_)),
                  {0, count, column, width, products + product * kProductPitch});
      }
      vectorised([=, &sums]<typename Isa>(Isa /*isa*/) {
        for (int tile = 0; tile < count; ++tile) {
          transform_square<Filter::kAT, Isa, float>(
              {products + tile * kBlockColumns, kPoints<Filter> * kProductPitch, kProductPitch},
              {sums + 4 * tile * kBlockColumns, 2 * kBlockColumns, kBlockColumns}, width,
              Filter::kScale);
        }
      });
      finish_block({0, 4 * count, column, width, sums}, epilogue, result.at(results));
    }
  }
}

}  // namespace facedir
