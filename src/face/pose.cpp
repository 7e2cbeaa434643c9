#include "face/pose.hpp"

#include <algorithm>
#include <cmath>

#include "face/finder.hpp"
#include "image/encoder.hpp"
#include "image/resample.hpp"

namespace facedir {

void PoseEstimator::encode(const ImageView& picture, Box box, Matrix& input) const {
  input.resize(pass_.network().input.height, pass_.network().input.width);
  resample(picture, crop_region(box), input);
  standardise(input);
}

Pose PoseEstimator::look(const ImageView& picture, Box box, bool mirror, Scratch& scratch) const {
  encode(picture, box, scratch.input);
  if (mirror) scratch.input.rowwise().reverseInPlace();
  const MatrixView outputs =
      pass_.run(scratch.input.data(), pass_.network().input, 1, scratch.pass);
  const auto output = [&](int index, float limit) { return bounded(outputs(0, index), limit); };
  const float size = box.size();
  const Point shift{mirror ? -output(pose_output::x, 1) : output(pose_output::x, 1),
                    output(pose_output::y, 1)};
  Rotation matrix;
  for (int index = 0; index < 9; ++index) matrix(index) = output(pose_output::rotation + index, 4);
  const Rotation rotation = nearest_rotation(matrix);
  return {mirror ? mirrored(rotation) : rotation,
          Box::around(box.centre() + shift * size, size * std::exp(output(pose_output::width, 1)),
                      size * std::exp(output(pose_output::height, 1))),
          output(pose_output::face, 30), std::exp(output(pose_output::error, 5))};
}

Pose blend(const Pose& first, const Pose& second, float share) {
  const auto mix = [share](float from, float to) { return from + (to - from) * share; };
  return {nearest_rotation(first.rotation + (second.rotation - first.rotation) * share),
          blend(first.box, second.box, share), mix(first.face_score, second.face_score),
          mix(first.expected_error, second.expected_error)};
}

}  // namespace facedir
