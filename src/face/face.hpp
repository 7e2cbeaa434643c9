#pragma once

#include <optional>
#include <string>
#include <vector>

namespace facedir {

// In degrees.
struct Angles {
  float yaw = 0;    // > 0: toward the person's own right, which is the picture's left
  float pitch = 0;  // > 0: up
  float roll = 0;   // > 0: clockwise in the picture
};

// The answer for one face. `BoxType` has x, y, width and height.
template <typename BoxType>
struct BasicFace {
  int id = 0;                  // 0, 1, ... by size in a picture; in video it stays with the person
  std::string direction;       // the class with the highest score; left is the person's own
  float confidence = 0;        // highest score minus second highest
  std::vector<float> scores;   // 0 to 1, in the order of the model's classes
  std::optional<BoxType> box;  // pixels; none from a whole-frame model
  std::optional<Angles> angles;  // from a pose model only
  std::string doubt;             // why the answer is uncertain; empty if it is not
  bool is_obscure = false;       // the doubt is about the picture, not a close call
  float expected_error = 0;      // degrees, by the pose network's own estimate

  bool is_certain() const { return doubt.empty(); }
};

}  // namespace facedir
