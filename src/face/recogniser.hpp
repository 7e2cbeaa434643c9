#pragma once

#include <optional>
#include <vector>

#include "face/classifier.hpp"
#include "face/locator.hpp"

namespace facedir {

// The long side, in pixels, past which a model with this locator, or none, has no use for detail.
int enough_pixels_for(const std::optional<Locator>& locator);

// Any model, ready to answer: a picture in, faces out. Threads can share one, each with a
// Scratch of its own.
class Recogniser {
 public:
  struct Scratch {
    Locator::Scratch locator;
    Classifier::Scratch classifier;
  };

  explicit Recogniser(Model model, SearchOptions search = {});
  Recogniser(const Recogniser&) = delete;
  Recogniser& operator=(const Recogniser&) = delete;

  const Model& model() const { return model_; }

  // None for a whole-frame model.
  const std::optional<Locator>& locator() const { return locator_; }

  int enough_pixels() const { return enough_pixels_for(locator_); }

  // Largest face first. Boxes are multiplied by `box_scale`, for a picture that was decoded small.
  std::vector<Detection> recognise(const ImageView& picture, Scratch& scratch,
                                   float box_scale = 1) const;

  // The answer for a face that has been located already.
  Detection describe(const ImageView& picture, const Pose& pose, Scratch& scratch) const;

  // Gives a face from a pose model this pose instead, with the answer that follows from it.
  void turn(Detection& face, const Rotation& pose) const;

  // Whether a photo of this long side, with these faces, is likely to hold some that were too small
  // to look for: its smallest is near the limit, or it has none, and it has the pixels for more.
  bool may_hold_smaller(float long_side, const std::vector<Detection>& faces) const;

  // What the network sees for that face, in [0,1].
  Matrix network_input(const ImageView& picture, const Detection& face) const;

 private:
  Detection classify(const ImageView& picture, Box box, Scratch& scratch) const;

  Model model_;
  std::optional<Locator> locator_;
  std::optional<Classifier> classifier_;
};

}  // namespace facedir
