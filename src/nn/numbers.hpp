#pragma once

#include <cstdint>
#include <type_traits>

#include "base/simd.hpp"

// The ways to store a network's values. A processor multiplies a 32-bit word of them at a time, so
// two 16-bit numbers or four bytes go as fast as one float.

namespace facedir {

enum class Number { float32, bfloat16, int16, uint8 };

// The upper half of a float.
enum class Bfloat16 : std::uint16_t {};

constexpr int per_word(Number number) {
  return number == Number::float32 ? 1 : (number == Number::uint8 ? 4 : 2);
}

// Calls `visit` with a value of the type that holds such numbers.
template <typename Visit>
void with_type(Number number, Visit visit) {
  if (number == Number::float32) return visit(float{});
  if (number == Number::bfloat16) return visit(Bfloat16{});
  if (number == Number::int16) return visit(std::int16_t{});
  visit(std::uint8_t{});
}

// The bits of the nearest `Value`, at the low end of a word. Whole numbers must be within range.
template <typename Value>
FACEDIR_INLINE std::uint32_t bits_as(float value) {
  if constexpr (std::is_same_v<Value, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<Value, Bfloat16>) {
    return (std::bit_cast<std::uint32_t>(value) + 0x8000U) >> 16U;
  } else {
    return std::bit_cast<std::uint32_t>(value + kRoundingShift) & ((1U << 8 * sizeof(Value)) - 1);
  }
}

FACEDIR_INLINE float to_float(Bfloat16 value) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(value) << 16U);
}

}  // namespace facedir
