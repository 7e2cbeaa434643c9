#pragma once

#include <array>

namespace facedir {

// What the classes mean. A CMU file name can teach any of these.
enum class Task { direction, person, sunglasses, expression };
constexpr auto names_of(Task /*tag*/) {
  return std::array{"direction", "person", "sunglasses", "expression"};
}

// What a 960-input network sees: the whole picture, or the crop of a face.
enum class Input { frame, face };
constexpr auto names_of(Input /*tag*/) { return std::array{"frame", "face"}; }

}  // namespace facedir
