#pragma once

#include "nn/numbers.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

// The few instructions that portable vector code cannot ask for. Vectors pass by reference here,
// because functions for different instruction sets disagree on how to pass one by value.
//
//   dot(Value, sums, word, weights)   adds to each lane the dot product of the values in `word`
//                                     with that lane's weights; whole numbers wrap around
//   widen(lanes, values)              loads a vector of narrow whole numbers
//   narrow(bytes, lanes)              stores each lane's lowest byte
//   clamp(values, low, high)
//   keep_if_positive(values, test)    zero in the other lanes

namespace facedir {

template <typename Isa>
struct Instructions;

template <typename Isa>
struct PortableInstructions {
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;

  template <typename Value>
  FACEDIR_INLINE static void widen(Ints& lanes, const Value* values) {
    lanes = __builtin_convertvector(load<typename Isa::template Vector<Value>>(values), Ints);
  }
  FACEDIR_INLINE static void clamp(Floats& values, float low, float high) {
    values = values > low ? values : low - Floats{};
    values = values < high ? values : high - Floats{};
  }
  FACEDIR_INLINE static void keep_if_positive(Floats& values, const Floats& test) {
    values = test > 0 ? values : Floats{};
  }
};

template <>
struct Instructions<Baseline> : PortableInstructions<Baseline> {
  FACEDIR_INLINE static void dot(std::int16_t /*type*/, Ints& sums, std::int32_t word,
                                 const Ints& weights) {
#if defined(__x86_64__)
    sums =
        (Ints)_mm_add_epi32((__m128i)sums, _mm_madd_epi16(_mm_set1_epi32(word), (__m128i)weights));
    __asm__("" : "+x"(sums));  // or the compiler regroups the sums, and runs out of registers
#elif defined(__aarch64__)
    const int16x4_t pair = vreinterpret_s16_s32(vdup_n_s32(word));
    sums = vmlal_lane_s16(sums, vmovn_s32(weights), pair, 0);
    sums = vmlal_lane_s16(sums, vshrn_n_s32(weights, 16), pair, 1);
#elif defined(__wasm_simd128__)
    sums = wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(wasm_i32x4_splat(word), weights));
#else
    using Words = Baseline::Vector<std::uint32_t>;
    const Ints pairs = (weights << 16 >> 16) * (word << 16 >> 16) + (weights >> 16) * (word >> 16);
    sums = (Ints)((Words)sums + (Words)pairs);
#endif
  }
};

#if defined(__x86_64__)
template <>
struct Instructions<Avx2> {
  using Floats = Avx2::Floats;
  using Ints = Avx2::Ints;

  [[FACEDIR_AVX2]] static void dot(std::int16_t /*type*/, Ints& sums, std::int32_t word,
                                   const Ints& weights) {
    // The float broadcast moves the same bits, and unlike the integer one needs no arithmetic unit.
    const auto repeated = (__m256i)_mm256_set1_ps(std::bit_cast<float>(word));
    sums = (Ints)_mm256_add_epi32((__m256i)sums, _mm256_madd_epi16(repeated, (__m256i)weights));
    __asm__("" : "+x"(sums));
  }
  [[FACEDIR_AVX2]] static void widen(Ints& lanes, const std::int16_t* values) {
    lanes = (Ints)_mm256_cvtepi16_epi32(load<__m128i>(values));
  }
  [[FACEDIR_AVX2]] static void narrow(std::uint8_t* values, const Ints& lanes) {
    const __m256i lowest = _mm256_shuffle_epi8((__m256i)lanes, _mm256_set1_epi32(0x0c080400));
    store(values, _mm256_extract_epi32(lowest, 0));
    store(values + 4, _mm256_extract_epi32(lowest, 4));
  }
  [[FACEDIR_AVX2]] static void clamp(Floats& values, float low, float high) {
    values = _mm256_min_ps(_mm256_max_ps(values, _mm256_set1_ps(low)), _mm256_set1_ps(high));
  }
  [[FACEDIR_AVX2]] static void keep_if_positive(Floats& values, const Floats& test) {
    values = test > 0 ? values : Floats{};
  }
};

// The masked forms with every lane on are the plain ones, without GCC 12's false warnings.
template <>
struct Instructions<Avx512> {
  using Floats = Avx512::Floats;
  using Ints = Avx512::Ints;
  static constexpr __mmask16 kAll = 0xffff;

  // In assembly because GCC copies the sums around each of the intrinsics, and so that BF16, which
  // is checked for apart, needs no instruction set of its own.
  [[FACEDIR_AVX512]] static void dot(std::int16_t /*type*/, Ints& sums, std::int32_t word,
                                     const Ints& weights) {
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(_mm512_set1_epi32(word)), "v"(weights));
  }
  [[FACEDIR_AVX512]] static void dot(std::uint8_t /*type*/, Ints& sums, std::int32_t word,
                                     const Ints& weights) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(_mm512_set1_epi32(word)), "v"(weights));
  }
  [[FACEDIR_AVX512]] static void dot(Bfloat16 /*type*/, Floats& sums, std::int32_t word,
                                     const Ints& weights) {
    __asm__("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(_mm512_set1_epi32(word)), "v"(weights));
  }
  [[FACEDIR_AVX512]] static void widen(Ints& lanes, const std::int16_t* values) {
    lanes = (Ints)_mm512_maskz_cvtepi16_epi32(kAll, _mm256_loadu_epi16(values));
  }
  [[FACEDIR_AVX512]] static void widen(Ints& lanes, const std::uint8_t* values) {
    lanes = (Ints)_mm512_maskz_cvtepu8_epi32(kAll, load<__m128i>(values));
  }
  [[FACEDIR_AVX512]] static void narrow(std::uint8_t* values, const Ints& lanes) {
    store(values, _mm512_maskz_cvtepi32_epi8(kAll, (__m512i)lanes));
  }
  [[FACEDIR_AVX512]] static void clamp(Floats& values, float low, float high) {
    values = _mm512_maskz_max_ps(kAll, values, _mm512_set1_ps(low));
    values = _mm512_maskz_min_ps(kAll, values, _mm512_set1_ps(high));
  }
  [[FACEDIR_AVX512]] static void keep_if_positive(Floats& values, const Floats& test) {
    values = test > 0 ? values : Floats{};
  }
};
#endif

// Whether `Isa` can multiply such values. Only AVX-512 is given bytes or bfloat16s at all.
template <typename Isa, typename Value>
constexpr bool kMultiplies =
    Isa::kLanes == 16 || std::is_same_v<Value, float> || std::is_same_v<Value, std::int16_t>;

template <typename Isa, typename Value>
FACEDIR_INLINE typename Isa::Floats load_floats(const Value* values) {
  using Floats = typename Isa::Floats;
  typename Isa::Ints lanes;
  if constexpr (std::is_same_v<Value, float>) {
    return load<Floats>(values);
  } else if constexpr (std::is_same_v<Value, Bfloat16>) {
    Instructions<Isa>::widen(lanes, reinterpret_cast<const std::int16_t*>(values));
    return (Floats)((typename Isa::template Vector<std::uint32_t>)lanes << 16U);
  } else {
    Instructions<Isa>::widen(lanes, values);
    return __builtin_convertvector(lanes, Floats);
  }
}

// As `bits_as`, a vector at a time.
template <typename Isa, typename Value>
FACEDIR_INLINE void store_floats(Value* values, const typename Isa::Floats& floats) {
  using Words = typename Isa::template Vector<std::uint32_t>;
  if constexpr (std::is_same_v<Value, float>) {
    store(values, floats);
  } else if constexpr (std::is_same_v<Value, Bfloat16>) {
    using Halves = typename Isa::template Vector<std::uint16_t>;
    store(values, __builtin_convertvector(((Words)floats + 0x8000U) >> 16U, Halves));
  } else if constexpr (std::is_same_v<Value, std::uint8_t>) {
    Instructions<Isa>::narrow(values, (typename Isa::Ints)(floats + kRoundingShift));
  } else {
    using Narrow = typename Isa::template Vector<Value>;
    store(values, __builtin_convertvector((Words)(floats + kRoundingShift), Narrow));
  }
}

}  // namespace facedir
