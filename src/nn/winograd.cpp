#include "nn/winograd.hpp"

#include <algorithm>
#include <array>

#include "nn/winograd_filters.hpp"

namespace facedir {

namespace {

// The products wrap around at 32 bits. Modulo 2³², dividing by the odd part of a filter's gain is a
// multiplication, so only its even part has to fit beside the true sum.
template <typename F>
constexpr int kEvenGain = F::kGain & -F::kGain;

constexpr std::uint32_t modular_inverse(std::uint32_t odd) {
  std::uint32_t inverse = odd;
  while (odd * inverse != 1) inverse *= 2 - odd * inverse;  // Newton's method
  return inverse;
}

void with_tile_filter(Window window, int side, auto visit) {
  if (side == 4) return with_filter<4>(window, visit);
  with_filter<2>(window, visit);
}

}  // namespace

bool WinogradLayer::suits(Window window, int channels, int side) {
  const std::int64_t largest_sum = std::int64_t{255} * 127 * window.size * window.size * channels;
  int gain = 0;
  with_tile_filter(window, side, [&]<typename F>(F /*filter*/) { gain = kEvenGain<F>; });
  return has_filter(window, channels) && largest_sum * gain < INT32_MAX;
}

WinogradLayer::WinogradLayer(Window window, int channels, int side, const Words32& weights)
    : window_(window), side_(side), taps_(ramp(window.stride * window.stride * channels / 2, 2)) {
  with_tile_filter(window_, side_, [&]<typename F>(F /*filter*/) {
    weights_.resize(kProducts<F> * std::ssize(taps_), weights.cols());
    transform_weights<F>(reinterpret_cast<const std::int16_t*>(weights.data()), channels / 2,
                         2 * static_cast<int>(weights.cols()),
                         reinterpret_cast<std::int16_t*>(weights_.data()));
  });
}

void WinogradLayer::run(Plane& below, const LayerOffsets& offsets, Plane& result,
                        const Epilogue& epilogue, Scratch& scratch) const {
  with_tile_filter(window_, side_, [&]<typename F>(F /*filter*/) {
    run_with<F>(below, offsets, result, epilogue, scratch);
  });
}

template <typename F>
void WinogradLayer::run_with(Plane& below, const LayerOffsets& offsets, Plane& result,
                             Epilogue epilogue, Scratch& scratch) const {
  constexpr int kSide = kTileSide<F>;
  constexpr int kPixels = kSide * kSide;
  constexpr int kTiles = 48 / kSide;  // at a time
  // Each product has a spare row, or they would all compete for the same lines of the cache.
  constexpr int kProductPitch = (kTiles + 1) * kBlockColumns;
  const Shape shape = result.shape();
  const int terms = 2 * static_cast<int>(taps_.size());
  const int input_pitch = (kTiles + 1) * terms;
  scratch.inputs.resize(
      std::max<std::size_t>(scratch.inputs.size(), std::size_t{kProducts<F>} * input_pitch));
  if (scratch.products.size() < kProducts<F> * kProductPitch)
    scratch.products.resize(kProducts<F> * kProductPitch);
  std::int16_t* inputs = scratch.inputs.data();
  std::uint32_t* products = scratch.products.data();
  alignas(64) float sums[kPixels * kTiles * kBlockColumns];
  std::array<int, kTiles> rows{};
  std::array<int, kTiles> windows{};
  std::array<int, kPixels * kTiles> results{};
  std::array<int, kPixels * kTiles> shortcuts{};
  for (int tile = 0; tile < kTiles; ++tile) rows[tile] = tile * terms;
  epilogue.addend.rows = shortcuts;

  const int tiles = result.examples() * tile_count(shape, kSide);
  const auto columns = static_cast<int>(weights_.cols());
  for (int first = 0; first < tiles; first += kTiles) {
    const int count = std::min(kTiles, tiles - first);
    for (int tile = 0; tile < count; ++tile) {
      const int corner = corner_of(first + tile, shape, kSide);
      windows[tile] = offsets.windows[corner];
      for (int part = 0; part < kPixels; ++part) {
        const int pixel = corner + part / kSide * shape.width + part % kSide;
        results[kPixels * tile + part] = offsets.results[pixel];
        if (!offsets.shortcuts.empty()) shortcuts[kPixels * tile + part] = offsets.shortcuts[pixel];
      }
    }
    vectorised([=, &windows, values = below.data<std::int16_t>(), pixel = below.depth(),
                line = below.line()]<typename Isa>(Isa /*isa*/) {
      for (int tile = 0; tile < count; ++tile) {
        transform_window<F, F::kBT, Isa>(values + windows[tile], pixel, line, inputs + tile * terms,
                                         input_pitch);
      }
    });
    for (int column = 0; column < columns; column += block_width(columns)) {
      const int width = std::min(block_width(columns), columns - column);
      for (int product = 0; product < kProducts<F>; ++product) {
        sum_block({inputs + product * input_pitch, rows, taps_, Number::int16},
                  packed(weights_, product * std::ssize(taps_)),
                  {0, count, column, width,
                   reinterpret_cast<float*>(products + product * kProductPitch), true});
      }
      vectorised([=, &sums]<typename Isa>(Isa /*isa*/) {
        const auto to_float = []<typename Words>(Words& sum) {
          constexpr std::uint32_t kInverse = modular_inverse(F::kGain / kEvenGain<F>);
          const auto scaled = (typename Isa::Ints)(sum * kInverse);
          sum = (Words)(__builtin_convertvector(scaled, typename Isa::Floats) *
                        (1.0F / kEvenGain<F>));
        };
        for (int tile = 0; tile < count; ++tile) {
          transform_square<F::kAT, Isa>(
              Square<std::uint32_t>{products + tile * kBlockColumns, kPoints<F> * kProductPitch,
                                    kProductPitch},
              Square<float>{sums + kPixels * tile * kBlockColumns, kSide * kBlockColumns,
                            kBlockColumns},
              width, to_float);
        }
      });
      finish_block({0, kPixels * count, column, width, sums}, epilogue, result.at(results));
    }
  }
}

}  // namespace facedir
