#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "face/finder.hpp"
#include "face/pose.hpp"
#include "model/model.hpp"

namespace facedir {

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

  // In pixels. Unless the options say otherwise, it is at least `coarsest` of the long side.
  float min_face(const ImageView& picture, float coarsest = 0) const;

  // Faces of `min_face` pixels or more that are not among the `known` ones, largest first.
  std::vector<Pose> search(const ImageView& picture, float min_face, Scratch& scratch,
                           const std::vector<Box>& known = {}) const;

  const SearchOptions& options() const { return options_; }
  const SearchThresholds& thresholds() const { return thresholds_; }
  const PoseEstimator& estimator() const { return estimator_; }

 private:
  struct Checked {
    Pose pose;
    float margin;
  };

  std::optional<Checked> check(const ImageView& picture, const Candidate& candidate,
                               float least_margin, Scratch& scratch) const;
  float allowance(const ImageView& picture) const;
  float smallness(Box box, const ImageView& picture) const;
  float margin(const Candidate& candidate, const Pose& pose, const ImageView& picture) const;

  Finder finder_;
  PoseEstimator estimator_;
  SearchThresholds thresholds_;
  Limits limits_;
  SearchOptions options_;
};

// Whether two boxes are of one face, or one is of a part of the other's.
bool is_same_face(Box first, Box second);

}  // namespace facedir
