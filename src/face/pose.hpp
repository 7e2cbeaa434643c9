#pragma once

#include <optional>

#include "face/angles.hpp"
#include "image/image_view.hpp"
#include "model/model.hpp"
#include "nn/forward.hpp"

namespace facedir {

struct Pose {
  Rotation rotation = Rotation::Identity();
  Box box;
  float face_score = 0;      // log-odds
  float expected_error = 0;  // degrees
};

// How a crop is shown to the network.
struct Orientation {
  int turns = 0;  // quarters, counter-clockwise: a head's own quarter_turns make it upright
  bool is_mirrored = false;
  bool is_fine = false;  // with less rounding, which takes twice as long
};

// Where the pose network's outputs are among its last layer's units.
struct PoseUnits {
  int rotation;
  int box;
  int face;
  int error;

  explicit PoseUnits(const Network& network);
};

class PoseEstimator {
 public:
  struct Scratch {
    Matrix input;
    ForwardPass::Scratch pass;
    std::optional<ForwardPass> fine;  // packed on first use
    ForwardPass::Scratch fine_pass;
  };

  explicit PoseEstimator(const TrainedNetwork& trained);

  // One pass over the crop around `box`. In any orientation, the result describes the picture as
  // it is.
  Pose look(const ImageView& picture, Box box, Orientation orientation, Scratch& scratch) const;

  // The same for a crop of `box` that is in `scratch` already.
  Pose read_input(Box box, Orientation orientation, Scratch& scratch) const;

  // The network's input for this box.
  void encode(const ImageView& picture, Box box, Matrix& input) const;

  // The turns in which such a head is best shown to this network.
  int turns_for(const Rotation& rotation) const {
    return knows_any_roll_ ? quarter_turns(rotation) : 0;
  }
  bool is_mirror_symmetric() const { return is_mirror_symmetric_; }

 private:
  ForwardPass pass_;
  PoseUnits units_;
  Encoding encoding_;
  bool is_mirror_symmetric_;
  bool knows_any_roll_;
};

// `share` of the way from the first to the second.
Pose blend(const Pose& first, const Pose& second, float share);

}  // namespace facedir
