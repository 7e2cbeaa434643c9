#pragma once

#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "face/recogniser.hpp"

namespace facedir::test {

// A real frontal portrait, wrapped round an ellipsoid with a nose, which turns on a neck before a
// noisy camera. The benchmark uses it too.
class Puppet {
 public:
  // `portrait` is grey, and `recogniser` finds its face. That will be 0.4 of the frame's height.
  Puppet(const Recogniser& recogniser, const ImageView& portrait, int width, int height);

  // `mouth` is from 0 for shut to 1 for wide open. The view lasts until the next call.
  ImageView show(Angles turn, float mouth = 0);

  float noise = 3;  // grey levels

 private:
  float skin_at(float x, float y, float mouth) const;

  Matrix skin_;  // two face sizes each way
  int width_;
  int height_;
  std::vector<std::uint8_t> pixels_;
  std::vector<float> grain_;
  Random random_{7};
};

}  // namespace facedir::test
