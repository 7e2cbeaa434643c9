#include "face/finder.hpp"

#include <algorithm>
#include <cmath>

#include "image/encoder.hpp"
#include "image/resample.hpp"
#include "model/model.hpp"

namespace facedir {
namespace {

constexpr int kSmallLevel = 48;  // pixels; such a level gets a margin, for faces that fill it

cv::Rect2f decode_box(const float* cell, cv::Point2f centre) {
  const auto side = [&](int output) { return kTypicalFace * std::exp(bounded(cell[output], 1)); };
  centre += cv::Point2f(bounded(cell[finder_output::x], 4), bounded(cell[finder_output::y], 4)) *
            kFinderStride;
  return box_around(centre, side(finder_output::width), side(finder_output::height));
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
    cv::Rect2f& box = better->box;
    box = {box.tl() + (candidate.box.tl() - box.tl()) * share,
           box.br() + (candidate.box.br() - box.br()) * share};
  }
  return kept;
}

}  // namespace

float cell_centre(int cell) { return static_cast<float>(cell * kFinderStride + 1); }

float overlap(cv::Rect2f first, cv::Rect2f second) {
  const float shared = (first & second).area();
  return shared / (first.area() + second.area() - shared);
}

std::vector<Candidate> Finder::scan(const cv::Mat& grey, float min_face, float min_score,
                                    Scratch& scratch) const {
  std::vector<Candidate> candidates;
  const cv::Size2f full = whole(grey).size();
  cv::Mat source = grey;
  float scale = kSmallestFace / min_face;
  for (std::size_t index = 0; std::min(full.width, full.height) * scale >= 12; ++index) {
    if (index == scratch.levels.size()) scratch.levels.emplace_back();
    Scratch::Level& level = scratch.levels[index];
    const cv::Size size = full * scale;
    level.picture.resize(size.height, size.width);
    resample(source, whole(source), level.picture);
    const int margin = std::min(size.width, size.height) <= kSmallLevel ? kFinderStride / 2 : 0;
    const Shape shape{size.height + 2 * margin, size.width + 2 * margin, 1};
    level.input.setZero(shape.height, shape.width);
    normalise_locally(level.picture, level.input.block(margin, margin, size.height, size.width));

    const MatrixView cells = pass_.run(level.input.data(), shape, 1, level.pass);
    const int columns = pass_.network().output_shape(shape).width;
    const cv::Size2f pixel(full.width / static_cast<float>(size.width),
                           full.height / static_cast<float>(size.height));
    for (int cell = 0; cell < cells.rows(); ++cell) {
      const float score = cells(cell, finder_output::score);
      if (!(score >= min_score)) continue;
      const cv::Point2f centre(cell_centre(cell % columns), cell_centre(cell / columns));
      const cv::Rect2f box =
          decode_box(cells.row(cell).data(), centre - cv::Point2f(cv::Point(margin, margin)));
      candidates.push_back({{box.x * pixel.width, box.y * pixel.height, box.width * pixel.width,
                             box.height * pixel.height},
                            score});
    }
    // Small levels cost next to nothing, so large faces get a second look half an octave on.
    const bool is_cheap = std::max(size.width, size.height) <= 2 * kSmallLevel;
    if (!is_cheap || index == 0) source = as_mat(level.picture);
    scale *= is_cheap ? std::sqrt(0.5F) : 0.5F;
  }
  return merge_overlapping(std::move(candidates));
}

}  // namespace facedir
