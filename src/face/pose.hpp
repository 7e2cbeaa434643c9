#pragma once

#include "face/angles.hpp"
#include "image/image_view.hpp"
#include "nn/forward.hpp"

namespace facedir {

// What the pose network says about a crop: R row by row; the face's centre from the crop's, and
// the logarithms of its sides, all in the size of the box that was cropped; the log-odds of a
// face; and the logarithm of the error in degrees that it expects of itself.
namespace pose_output {
enum : int { rotation = 0, x = 9, y, width, height, face, error };
}

struct Pose {
  Rotation rotation = Rotation::Identity();
  Box box;
  float face_score = 0;      // log-odds
  float expected_error = 0;  // degrees
};

class PoseEstimator {
 public:
  struct Scratch {
    Matrix input;
    ForwardPass::Scratch pass;
  };

  explicit PoseEstimator(Network network) : pass_(std::move(network), Precision::fast) {}

  // One pass over the crop around `box`, or over its mirror image. Either way the result describes
  // the picture as it is.
  Pose look(const ImageView& picture, Box box, bool mirror, Scratch& scratch) const;

  // The network's input for this box.
  void encode(const ImageView& picture, Box box, Matrix& input) const;

 private:
  ForwardPass pass_;
};

// `share` of the way from the first to the second.
Pose blend(const Pose& first, const Pose& second, float share);

}  // namespace facedir
