#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace facedir {

enum class Part { train, validation, test };
constexpr auto names_of(Part /*tag*/) { return std::array{"train", "validation", "test"}; }

// For one of `count` things in a row: the last fifth is the test's, if there is one, and the fifth
// before that validation's. The first is always for training.
constexpr Part part_at(std::size_t rank, std::size_t count, bool with_test) {
  const std::size_t fifth = std::max<std::size_t>((count + 2) / 5, 1);
  const std::size_t tests = with_test && count > 2 ? fifth : 0;
  if (rank >= count - tests) return Part::test;
  return count > 1 && rank >= count - tests - fifth ? Part::validation : Part::train;
}

}  // namespace facedir
