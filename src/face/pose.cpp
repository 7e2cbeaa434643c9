#include "face/pose.hpp"

#include <algorithm>
#include <cmath>

#include "face/finder.hpp"

namespace facedir {

PoseUnits::PoseUnits(const Network& network)
    : rotation(network.find_output("rotation").value().first),
      box(network.find_output("box").value().first),
      face(network.find_output("face").value().first),
      error(network.find_output("error").value().first) {}

PoseEstimator::PoseEstimator(const TrainedNetwork& trained)
    : pass_(trained.network, Precision::fast),
      units_(trained.network),
      encoding_(trained.encoding),
      is_mirror_symmetric_(trained.is_mirror_symmetric),
      knows_any_roll_(trained.knows_any_roll) {}

void PoseEstimator::encode(const ImageView& picture, Box box, Matrix& input) const {
  input.resize(pass_.network().input.height, pass_.network().input.width);
  facedir::encode(picture, box, encoding_, input);
}

Pose PoseEstimator::look(const ImageView& picture, Box box, Orientation orientation,
                         Scratch& scratch) const {
  encode(picture, box, scratch.input);
  return read_input(box, orientation, scratch);
}

Pose PoseEstimator::read_input(Box box, Orientation orientation, Scratch& scratch) const {
  for (int turn = 0; turn < orientation.turns; ++turn) {
    scratch.input.rowwise().reverseInPlace();
    scratch.input.transposeInPlace();
  }
  if (orientation.is_mirrored) scratch.input.rowwise().reverseInPlace();
  if (orientation.is_fine && !scratch.fine) scratch.fine.emplace(pass_.network(), Precision::fine);
  const MatrixView outputs = (orientation.is_fine ? *scratch.fine : pass_)
                                 .run(scratch.input.data(), pass_.network().input, 1,
                                      orientation.is_fine ? scratch.fine_pass : scratch.pass);
  const auto output = [&](int unit, float limit) { return bounded(outputs(0, unit), limit); };
  Rotation rotation;
  for (int index = 0; index < 9; ++index) rotation(index) = output(units_.rotation + index, 4);
  rotation = nearest_rotation(rotation);
  Point shift{output(units_.box, 1), output(units_.box + 1, 1)};
  Point sides{std::exp(output(units_.box + 2, 1)), std::exp(output(units_.box + 3, 1))};

  if (orientation.is_mirrored) {
    rotation = mirrored(rotation);
    shift.x = -shift.x;
  }
  for (int turn = 0; turn < orientation.turns; ++turn) {
    shift = {-shift.y, shift.x};
    sides = {sides.y, sides.x};
  }
  const float size = box.size();
  return {turned(rotation, orientation.turns),
          Box::around(box.centre() + shift * size, size * sides.x, size * sides.y),
          output(units_.face, 30), std::exp(output(units_.error, 5))};
}

Pose blend(const Pose& first, const Pose& second, float share) {
  const auto mix = [share](float from, float to) { return from + (to - from) * share; };
  return {nearest_rotation(first.rotation + (second.rotation - first.rotation) * share),
          blend(first.box, second.box, share), mix(first.face_score, second.face_score),
          mix(first.expected_error, second.expected_error)};
}

}  // namespace facedir
