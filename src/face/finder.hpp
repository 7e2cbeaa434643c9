#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "image/image_view.hpp"
#include "model/model.hpp"
#include "nn/forward.hpp"

namespace facedir {

// A place that may hold a face.
struct Candidate {
  Box box;
  float score = 0;  // log-odds
};

// The finder's box, in the size of the faces that suit one stride: 22 pixels at stride 8.
constexpr float kTypicalFaceStrides = 2.75F;

// One of the finder's grids of cells, each of which gives a score and a box.
struct FinderHead {
  Node node = 0;
  float stride = 0;  // pixels
  float origin = 0;  // where the first cell's window is centred, along either axis
  int score = 0;     // the units that hold them
  int box = 0;

  Point cell_centre(int row, int column) const;

  // The centre is in strides from the cell's, and the sides are logarithms of typical faces.
  Box decode(const float* outputs, Point cell) const;
  std::array<float, 4> encode(Box face, Point cell) const;
};
std::vector<FinderHead> finder_heads(const Network& network);

// A network's output within ±limit, even if strange weights have made it infinite or no number.
inline float bounded(float output, float limit) {
  return std::fmin(std::fmax(output, -limit), limit);
}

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

  explicit Finder(const Model& model);

  const Pyramid& pyramid() const { return pyramid_; }

  // Faces of `min_face` pixels and more, best first, without those that a better one overlaps.
  std::vector<Candidate> scan(const ImageView& picture, float min_face, float min_score,
                              Scratch& scratch) const;

 private:
  void scan_level(Scratch::Level& level, Box full, float min_score,
                  std::vector<Candidate>& candidates) const;

  ForwardPass pass_;
  Normalisation normalisation_;
  Pyramid pyramid_;
  std::vector<FinderHead> heads_;
};

}  // namespace facedir
