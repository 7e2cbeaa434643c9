#pragma once

#include <cmath>
#include <vector>

#include "image/image_view.hpp"
#include "nn/forward.hpp"

namespace facedir {

// A place that may hold a face.
struct Candidate {
  Box box;
  float score = 0;  // log-odds
};

// What the finder's network says about each cell of 8x8 pixels. The centre is in strides from the
// cell's own, and the sides are logarithms of their ratio to kTypicalFace.
namespace finder_output {
enum : int { score, x, y, width, height };
}
constexpr float kTypicalFace = 22;  // pixels; it learns faces of 14 to 36
constexpr float kSmallestFace = 16;

// A network's output within ±limit, even if strange weights have made it infinite or no number.
inline float bounded(float output, float limit) {
  return std::fmin(std::fmax(output, -limit), limit);
}

// Where a cell's window is centred, along either axis.
float cell_centre(int cell);

// Slides a small convolutional network over a picture at several scales.
class Finder {
 public:
  struct Scratch {
    struct Level {
      Matrix picture;
      Matrix input;
      ForwardPass::Scratch pass;
    };
    std::vector<Level> levels;
  };

  Finder(Network network, Precision precision) : pass_(std::move(network), precision) {}

  // Faces of `min_face` pixels and more, best first, without those that a better one overlaps.
  std::vector<Candidate> scan(const ImageView& picture, float min_face, float min_score,
                              Scratch& scratch) const;

 private:
  ForwardPass pass_;
};

}  // namespace facedir
