#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "face/finder.hpp"
#include "face/pose.hpp"
#include "model/model.hpp"

namespace facedir {

constexpr float kDefaultMinFace = 1.0F / 24;  // of the long side

// Another way to find the boxes of faces, given a picture and the smallest face in pixels.
// Several threads may call it at once.
using OutsideFinder = std::function<std::vector<Box>(const ImageView& picture, float min_face)>;

struct SearchOptions {
  float min_face = 0;  // the smallest face, as a share of the long side; 0 for the default
  OutsideFinder finder;
};

// Finds faces and their poses: the finder proposes, and the pose network checks and refines.
class Locator {
 public:
  struct Scratch {
    Finder::Scratch finder;
    PoseEstimator::Scratch pose;
  };

  // `model` is a pose model.
  Locator(const Model& model, SearchOptions options);

  // In pixels.
  float min_face(const ImageView& picture) const;

  // Faces of `min_face` pixels or more that are not among the `known` ones, largest first.
  std::vector<Pose> search(const ImageView& picture, float min_face, Scratch& scratch,
                           const std::vector<Box>& known = {}) const;

  const SearchOptions& options() const { return options_; }
  const PoseEstimator& estimator() const { return estimator_; }

 private:
  std::optional<Pose> check(const ImageView& picture, const Candidate& candidate,
                            Scratch& scratch) const;

  Finder finder_;
  PoseEstimator estimator_;
  SearchOptions options_;
};

// Whether two boxes are of one face, or one is of a part of the other's.
bool is_same_face(Box first, Box second);

}  // namespace facedir
