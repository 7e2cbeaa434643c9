#include "live/scene_change.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "image/encoder.hpp"
#include "image/resample.hpp"

namespace facedir {
namespace {

constexpr int kGridColumns = 32;
constexpr int kGridRows = 24;
constexpr float kMuchChange = 0.2F;  // of the cells; a head that moves briskly changes 0.12

Matrix differing(const Matrix& first, const Matrix& second) {
  return ((first - second).array().abs() > 0.15F * std::max(second.mean(), 0.05F)).cast<float>();
}

// Histogram matching: `picture`'s order of brightness, with the values of `reference`.
Matrix in_light_of(const Matrix& picture, Matrix reference) {
  std::vector<Eigen::Index> order(picture.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Eigen::Index cell) { return picture(cell); });
  std::sort(reference.data(), reference.data() + reference.size());
  Matrix result(picture.rows(), picture.cols());
  for (Eigen::Index rank = 0; rank < picture.size(); ++rank) result(order[rank]) = reference(rank);
  return result;
}

}  // namespace

bool SceneChange::update(const ImageView& frame) {
  cells_per_pixel_ = {kGridColumns / frame.bounds().width, kGridRows / frame.bounds().height};
  const int step = std::max(frame.height / (2 * kGridRows), 1);  // two rows to a cell will do
  const ImageView rows{frame.row(step / 2), frame.width, frame.height / step, frame.stride * step,
                       frame.format};
  Matrix now(kGridRows, kGridColumns);
  resample(rows, rows.bounds(), now);
  if (now.maxCoeff() - now.minCoeff() < 0.08F) return false;  // a blank between two scenes
  before_ = std::exchange(thumbnail_, now);
  if (before_.size() == 0) return false;

  changed_ = differing(now, before_);
  const float share = changed_.mean();
  const float usual = std::ranges::max(last_shares_);
  last_shares_ = {share, last_shares_[0], last_shares_[1]};
  if (share < std::max(kMuchChange, 2.5F * usual)) return false;
  // A flash burns out detail, which only one of the two ways round can allow for.
  const Matrix one_way = differing(in_light_of(now, before_), before_);
  const Matrix other_way = differing(in_light_of(before_, now), now);
  changed_.array() *= (one_way.sum() < other_way.sum() ? one_way : other_way).array();
  return changed_.mean() >= kMuchChange;
}

float SceneChange::share_within(Box box) const { return cells_in(changed_, box).mean(); }

float SceneChange::likeness(Box before, Box now) const {
  const auto pattern = [&](const Matrix& thumbnail, Box face) {
    Matrix head(16, 16);
    resample(thumbnail, crop_region(face).scaled(cells_per_pixel_), head);
    head.array() -= head.mean();
    return Matrix(head.normalized());
  };
  return pattern(before_, before).cwiseProduct(pattern(thumbnail_, now)).sum();
}

bool SceneChange::has_changed_beside(const std::vector<Box>& boxes) const {
  if (marked_.size() == 0) return thumbnail_.size() > 0;
  Matrix changed = differing(thumbnail_, marked_);
  for (const Box box : boxes) cells_in(changed, box).setZero();
  return changed.any();
}

float SceneChange::share_outside(Box box) const {
  const auto within = cells_in(changed_, box);
  return (changed_.sum() - within.sum()) /
         static_cast<float>(std::max<Eigen::Index>(changed_.size() - within.size(), 1));
}

template <typename Grid>
Eigen::Block<Grid> SceneChange::cells_in(Grid& grid, Box box) const {
  const Box cells = box.scaled(cells_per_pixel_);
  const auto cell = [](float at, int count) {
    return static_cast<int>(std::clamp(at, 0.0F, static_cast<float>(count - 1)));
  };
  const int left = cell(cells.x, kGridColumns);
  const int top = cell(cells.y, kGridRows);
  return grid.block(top, left, cell(cells.y + cells.height, kGridRows) - top + 1,
                    cell(cells.x + cells.width, kGridColumns) - left + 1);
}

}  // namespace facedir
