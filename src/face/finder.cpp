#include "face/finder.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "image/encoder.hpp"
#include "image/resample.hpp"
#include "model/model.hpp"

namespace facedir {
namespace {

constexpr int kSmallLevel = 48;  // pixels; such a level gets a margin, for faces that fill it

Box decode_box(const float* cell, Point centre) {
  const auto side = [&](int output) { return kTypicalFace * std::exp(bounded(cell[output], 1)); };
  centre +=
      Point{bounded(cell[finder_output::x], 4), bounded(cell[finder_output::y], 4)} * kFinderStride;
  return Box::around(centre, side(finder_output::width), side(finder_output::height));
}

// Each kept box moves to the mean of those that it stands for, weighted by their odds.
std::vector<Candidate> merge_overlapping(std::vector<Candidate> candidates) {
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  std::vector<Candidate> kept;
  std::vector<float> weights;
  for (const Candidate& candidate : candidates) {
    const auto better = std::ranges::find_if(
        kept, [&](const Candidate& other) { return overlap(other.box, candidate.box) > 0.4F; });
    const float weight = sigmoid(candidate.score);
    if (better == kept.end()) {
      kept.push_back(candidate);
      weights.push_back(weight);
      continue;
    }
    const float share = weight / (weights[better - kept.begin()] += weight);
    better->box = blend(better->box, candidate.box, share);
  }
  return kept;
}

}  // namespace

float cell_centre(int cell) { return static_cast<float>(cell * kFinderStride + 1); }

std::vector<Candidate> Finder::scan(const ImageView& picture, float min_face, float min_score,
                                    Scratch& scratch) const {
  std::vector<Candidate> candidates;
  const Box full = picture.bounds();
  std::optional<std::size_t> source;  // the level that the next is made from
  float scale = kSmallestFace / min_face;
  for (std::size_t index = 0; std::min(full.width, full.height) * scale >= 12; ++index) {
    if (index == scratch.levels.size()) scratch.levels.emplace_back();
    Scratch::Level& level = scratch.levels[index];
    const auto width = static_cast<int>(std::lrint(full.width * scale));
    const auto height = static_cast<int>(std::lrint(full.height * scale));
    level.picture.resize(height, width);
    if (source) {
      const Matrix& larger = scratch.levels[*source].picture;
      resample(larger, whole(larger), level.picture);
    } else {
      resample(picture, full, level.picture);
    }
    const int margin = std::min(width, height) <= kSmallLevel ? kFinderStride / 2 : 0;
    const Shape shape{height + 2 * margin, width + 2 * margin, 1};
    level.input.setZero(shape.height, shape.width);
    normalise_locally(level.picture, level.input.block(margin, margin, height, width));

    const MatrixView cells = pass_.run(level.input.data(), shape, 1, level.pass);
    const int columns = pass_.network().output_shape(shape).width;
    const Point pixel{full.width / static_cast<float>(width),
                      full.height / static_cast<float>(height)};
    for (int cell = 0; cell < cells.rows(); ++cell) {
      const float score = cells(cell, finder_output::score);
      if (!(score >= min_score)) continue;
      const Point centre{cell_centre(cell % columns), cell_centre(cell / columns)};
      const Box box =
          decode_box(cells.row(cell).data(), centre - Point{1, 1} * static_cast<float>(margin));
      candidates.push_back(
          {{box.x * pixel.x, box.y * pixel.y, box.width * pixel.x, box.height * pixel.y}, score});
    }
    // Small levels cost next to nothing, so large faces get a second look half an octave on.
    const bool is_cheap = std::max(width, height) <= 2 * kSmallLevel;
    if (!is_cheap || index == 0) source = index;
    scale *= is_cheap ? std::sqrt(0.5F) : 0.5F;
  }
  return merge_overlapping(std::move(candidates));
}

}  // namespace facedir
