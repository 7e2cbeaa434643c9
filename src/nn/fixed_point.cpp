#include "nn/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "nn/tiles.hpp"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

namespace facedir {
namespace {

constexpr float kUnit = 128;
constexpr float kLargestValue = 4095;

#if defined(__AVX2__)
using Words = std::int32_t __attribute__((vector_size(32)));

// Negative values become 0, which is the relu.
__m128i to_shorts(Lanes values) {
  const __m256i words =
      _mm256_cvtps_epi32(values < kLargestValue ? values : Lanes{} + kLargestValue);
  return _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
}

template <typename Output>
struct PairSums {
  using Factor = std::int16_t;
  using Word = std::int32_t;
  using Vector = Words;
  static constexpr int kSums = 10;  // products need registers of their own before they are added

  Output* outputs;
  const int* rows;
  const float* scale;
  const float* bias;

  static Words start(int /*column*/) { return Words{}; }
  static void multiply_add(Words& sums, const Factor* pair, Words weights) {
    // The float broadcast moves the same bits, and unlike the integer one needs no arithmetic unit.
    const __m256i repeated = _mm256_castps_si256(_mm256_set1_ps(load<float>(pair)));
    sums += std::bit_cast<Words>(_mm256_madd_epi16(repeated, std::bit_cast<__m256i>(weights)));
    __asm__("" : "+x"(sums));  // or the compiler regroups the sums, and runs out of registers
  }
  void finish(int row, int column, Words sums) const {
    const Lanes net =
        __builtin_convertvector(sums, Lanes) * load(scale + column) + load(bias + column);
    if constexpr (std::is_same_v<Output, float>) {
      store(outputs + rows[row] + column, net);
    } else {
      store(outputs + rows[row] + column, to_shorts(net));
    }
  }
};

#endif

}  // namespace

bool FixedPointNetwork::can_run(const Network& network) {
#if !defined(__AVX2__)
  return false;
#endif
  return std::ranges::all_of(network.layers, [&](const Layer& layer) {
    const bool is_last = &layer == &network.layers.back();
    return layer.activation == (is_last ? Activation::linear : Activation::relu) &&
           layer.inputs() / std::max(layer.window.size, 1) % 2 == 0;
  });
}

FixedPointNetwork::FixedPointNetwork(const Network& network) {
  for (const Layer& layer : network.layers) {
    Matrix weights;
    copy_padded(layer.weights, weights);
    // Each unit's weights are as large as fits 16 bits, and as cannot overflow a 32-bit sum.
    Row largest = Row::Constant(weights.cols(), 1e-12F);
    Row total = largest;
    for (const auto& row : weights.rowwise()) {
      largest = largest.cwiseMax(row.cwiseAbs());
      total += row.cwiseAbs();
    }
    const Row gain = (32000 / largest.array()).min(2e9F / kLargestValue / total.array());
    PackedLayer& packed = layers_.emplace_back();
    packed.weights.resize(weights.rows() / 2, weights.cols());
    const auto whole = [&](Eigen::Index row) {
      return (weights.row(row).array() * gain.array()).rint().cast<std::int32_t>();
    };
    for (Eigen::Index pair = 0; pair < packed.weights.rows(); ++pair) {
      const auto low = whole(2 * pair).unaryExpr([](std::int32_t word) { return word & 0xffff; });
      packed.weights.row(pair) = whole(2 * pair + 1) * 65536 + low;
    }
    const float output_unit = &layer == &network.layers.back() ? 1 : kUnit;
    packed.scale = output_unit / kUnit / gain.array();
    packed.bias.setZero(weights.cols());
    packed.bias.head(layer.units()) = layer.bias * output_unit;
  }
}

void FixedPointNetwork::pair_taps(Layout& layout) {
  for (Reach& reach : layout.reaches) {
    for (std::size_t pair = 0; pair < reach.taps.size() / 2; ++pair) {
      reach.taps[pair] = reach.taps[2 * pair];
    }
    reach.taps.resize(reach.taps.size() / 2);
  }
}

void FixedPointNetwork::run([[maybe_unused]] const float* inputs,
                            [[maybe_unused]] const Layout& layout, [[maybe_unused]] Planes& planes,
                            [[maybe_unused]] float* outputs) const {
#if defined(__AVX2__)
  layout.place_input(inputs, planes[0].data(), [](float value) {
    constexpr int kLimit = static_cast<int>(kLargestValue);
    const int rounded = static_cast<int>(value * kUnit + (kLimit + 0.5F)) - kLimit;
    return static_cast<std::int16_t>(std::clamp(rounded, -kLimit, kLimit));
  });
  for (std::size_t index = 0; index < layers_.size(); ++index) {
    const PackedLayer& layer = layers_[index];
    const Reach& reach = layout.reaches[index];
    const auto run_into = [&]<typename Output>(Output* results) {
      const int width = static_cast<int>(layer.weights.cols());
      TiledProduct<PairSums<Output>>(
          {planes[index].data(), reach.windows, reach.taps}, {layer.weights.data(), width, width},
          {results, layout.planes[index + 1].pixels.data(), layer.scale.data(), layer.bias.data()})
          .run();
    };
    index + 1 < layers_.size() ? run_into(planes[index + 1].data()) : run_into(outputs);
  }
#endif
}

}  // namespace facedir
