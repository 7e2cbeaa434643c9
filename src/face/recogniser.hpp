#pragma once

#include <optional>
#include <vector>

#include "face/classifier.hpp"
#include "face/locator.hpp"
#include "image/picture.hpp"

namespace facedir {

// How to decode a file so as to lose nothing that a model with this locator, or none, would use.
ReadOptions read_options_for(const std::optional<Locator>& locator);

// Any model, ready to answer: a grey picture in, faces out. Threads can share one, each with a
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

  ReadOptions read_options() const { return read_options_for(locator_); }

  // Largest face first. Boxes are in the pixels of the picture's file.
  std::vector<Face> recognise(const Picture& grey, Scratch& scratch) const;

  // The answer for a face that has been located already.
  Face describe(const cv::Mat& grey, const Pose& pose, Scratch& scratch) const;

  // What the network sees for that face, in [0,1].
  Matrix network_input(const cv::Mat& grey, const Face& face) const;

 private:
  Model model_;
  std::optional<Locator> locator_;
  std::optional<Classifier> classifier_;
};

}  // namespace facedir
