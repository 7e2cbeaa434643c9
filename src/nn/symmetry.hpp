#pragma once

#include <vector>

#include "nn/network.hpp"

namespace facedir {

// Ties weights so that a network gives a mirror image exactly the mirrored answer (a group
// convolution, after Cohen and Welling, 2016). Hidden units come in pairs, each the other's mirror
// image; a head's unit keeps its value or changes its sign. The result is an ordinary network.
// Every window must be centred, as a 3x3 is at stride 1 and a 4x4 at stride 2.
class MirrorSymmetry {
 public:
  // `signs` has 1 or -1 for each unit of a head, and is the same for every head.
  MirrorSymmetry(const Network& network, const std::vector<float>& signs);

  // These move a layer's weights, or one value for each of its units, to the nearest that are tied.
  // They serve gradients too, which may be padded.
  void tie_weights(Node node, Matrix& weights) const;
  void tie_units(Node node, Matrix& values) const;

  void tie(Network& network) const;

 private:
  void tie_rows(Node node, float* row, float* twin) const;

  struct Twins {
    std::vector<int> rows;
    std::vector<float> signs;  // empty for a hidden layer
    int units = 0;
  };
  std::vector<Twins> layers_;
};

}  // namespace facedir
