#pragma once

#include <array>
#include <vector>

#include "image/image_view.hpp"
#include "nn/matrix.hpp"

namespace facedir {

// Tells where a frame differs abruptly from the one before, on a coarse grid. A change of light
// alone is no difference.
class SceneChange {
 public:
  // Returns whether much has changed at once. Only then do the shares below mean anything.
  bool update(const ImageView& frame);

  // The share of cells that have changed, in a box of the frame and in the rest of it.
  float share_within(Box box) const;
  float share_outside(Box box) const;

  // The correlation of a head as it was before the change, and as it is now.
  float likeness(Box before, Box now) const;

  // Whether anything outside these boxes looks different than at the last `mark`.
  bool has_changed_beside(const std::vector<Box>& boxes) const;
  void mark() { marked_ = thumbnail_; }

 private:
  template <typename Grid>
  Eigen::Block<Grid> cells_in(Grid& grid, Box box) const;

  Matrix thumbnail_;
  Matrix before_;
  Matrix marked_;
  Matrix changed_;  // 0 or 1
  Point cells_per_pixel_;
  // Of changed cells in the last frames: several, since cameras and converters repeat frames.
  std::array<float, 3> last_shares_{};
};

}  // namespace facedir
