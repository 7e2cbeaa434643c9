#include "face/pose.hpp"

#include <algorithm>
#include <cmath>

#include "face/finder.hpp"
#include "image/encoder.hpp"
#include "image/resample.hpp"

namespace facedir {

void PoseEstimator::encode(const cv::Mat& grey, cv::Rect2f box, Matrix& input) const {
  input.resize(pass_.network().input.height, pass_.network().input.width);
  resample(grey, crop_region(box), input);
  standardise(input);
}

Pose PoseEstimator::look(const cv::Mat& grey, cv::Rect2f box, bool mirror, Scratch& scratch) const {
  encode(grey, box, scratch.input);
  if (mirror) scratch.input.rowwise().reverseInPlace();
  const MatrixView outputs =
      pass_.run(scratch.input.data(), pass_.network().input, 1, scratch.pass);
  const auto output = [&](int index, float limit) { return bounded(outputs(0, index), limit); };
  const float size = size_of(box);
  const cv::Point2f shift(mirror ? -output(pose_output::x, 1) : output(pose_output::x, 1),
                          output(pose_output::y, 1));
  cv::Matx33f matrix;
  for (int index = 0; index < 9; ++index)
    matrix.val[index] = output(pose_output::rotation + index, 4);
  const Rotation rotation = nearest_rotation(matrix);
  return {mirror ? mirrored(rotation) : rotation,
          box_around(centre_of(box) + shift * size, size * std::exp(output(pose_output::width, 1)),
                     size * std::exp(output(pose_output::height, 1))),
          output(pose_output::face, 30), std::exp(output(pose_output::error, 5))};
}

Pose blend(const Pose& first, const Pose& second, float share) {
  const auto mix = [share](auto from, auto to) { return from + (to - from) * share; };
  return {nearest_rotation(mix(first.rotation, second.rotation)),
          {mix(first.box.tl(), second.box.tl()), mix(first.box.br(), second.box.br())},
          mix(first.face_score, second.face_score),
          mix(first.expected_error, second.expected_error)};
}

}  // namespace facedir
