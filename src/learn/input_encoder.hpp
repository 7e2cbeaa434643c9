#pragma once

#include <optional>

#include "face/locator.hpp"
#include "learn/task.hpp"

namespace facedir {

// The face that a label is about: the one that best overlaps `labelled`, or without that box the
// largest. Training and evaluation both choose here, so that they mean the same person.
std::optional<Pose> labelled_face(const std::vector<Pose>& faces,
                                  const std::optional<Box>& labelled);

// That of a new model.
constexpr Encoding encoding_for(Input input) {
  return input == Input::face ? kCropEncoding : kFrameEncoding;
}
constexpr Input input_of(const Encoding& encoding) {
  return encoding.margin > 0 ? Input::face : Input::frame;
}

// From a picture to what a 960-input network learns from. Threads can share one, each with a
// Scratch of its own.
class InputEncoder {
 public:
  using Scratch = Locator::Scratch;

  explicit InputEncoder(const Encoding& encoding);

  // The long side, in pixels, past which a picture's detail is of no use.
  int enough_pixels() const;

  // For each labelled box, or lack of one: 960 values, row by row; nothing if the input is a face
  // and none is found there.
  std::vector<std::optional<Row>> encode(const ImageView& picture,
                                         const std::vector<std::optional<Box>>& labelled,
                                         Scratch& scratch) const;

 private:
  Encoding encoding_;
  std::optional<Locator> locator_;
};

}  // namespace facedir
