#include "face/finder.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "image/resample.hpp"

namespace facedir {
namespace {

constexpr int kSmallLevel = 48;  // pixels; such a level gets a margin, for faces that fill it

constexpr int kSmallLevelMargin = 4;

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

Point FinderHead::cell_centre(int row, int column) const {
  return {origin + static_cast<float>(column) * stride, origin + static_cast<float>(row) * stride};
}

Box FinderHead::decode(const float* outputs, Point cell) const {
  const auto side = [&](int part) {
    return kTypicalFaceStrides * stride * std::exp(bounded(outputs[box + part], 1));
  };
  const Point offset{bounded(outputs[box], 4), bounded(outputs[box + 1], 4)};
  return Box::around(cell + offset * stride, side(2), side(3));
}

std::array<float, 4> FinderHead::encode(Box face, Point cell) const {
  const Point offset = (face.centre() - cell) / stride;
  const float typical = kTypicalFaceStrides * stride;
  return {offset.x, offset.y, std::log(face.width / typical), std::log(face.height / typical)};
}

std::vector<FinderHead> finder_heads(const Network& network) {
  std::vector<FinderHead> heads;
  for (const Node head : network.heads()) {
    float origin = 0.5F;
    for (Node node = head; node > 0; node = network.layer(node).input) {
      const Layer& layer = network.layer(node);
      const int off_centre = layer.window.size - 1 - 2 * layer.window.border;  // half pixels
      origin += static_cast<float>(network.stride(layer.input) * off_centre) / 2;
    }
    const std::vector<Output> names = finder_outputs(network.stride(head));
    heads.push_back({head, static_cast<float>(network.stride(head)), origin,
                     network.find_output(names[0].name).value().first,
                     network.find_output(names[1].name).value().first});
  }
  return heads;
}

Finder::Finder(const Model& model)
    : pass_(model.networks.at("finder").network, Precision::fast),
      normalisation_(model.networks.at("finder").encoding.normalisation),
      pyramid_(model.pyramid),
      heads_(finder_heads(pass_.network())) {}

void Finder::scan_level(Scratch::Level& level, Box full, float min_score,
                        std::vector<Candidate>& candidates) const {
  const auto height = static_cast<int>(level.picture.rows());
  const auto width = static_cast<int>(level.picture.cols());
  const int margin = std::min(width, height) <= kSmallLevel ? kSmallLevelMargin : 0;
  const auto aligned = [&, multiple = static_cast<int>(pyramid_.alignment)](int length) {
    return (length + 2 * margin + multiple - 1) / multiple * multiple;
  };
  const Shape shape{aligned(height), aligned(width), 1};
  const int top = (shape.height - height) / 2;
  const int left = (shape.width - width) / 2;
  level.input.resize(shape.height, shape.width);
  level.input.topRows(top).setZero();
  level.input.bottomRows(shape.height - top - height).setZero();
  level.input.leftCols(left).setZero();
  level.input.rightCols(shape.width - left - width).setZero();
  normalise(level.picture, normalisation_, level.input.block(top, left, height, width));
  pass_.run(level.input.data(), shape, 1, level.pass);

  const Point corner{static_cast<float>(left), static_cast<float>(top)};
  const Point pixel{full.width / static_cast<float>(width),
                    full.height / static_cast<float>(height)};
  for (const FinderHead& head : heads_) {
    const MatrixView cells = level.pass.values(head.node);
    const int columns = level.pass.shape(head.node).width;
    for (int cell = 0; cell < cells.rows(); ++cell) {
      const float score = cells(cell, head.score);
      if (!(score >= min_score)) continue;
      const Box box = head.decode(cells.row(cell).data(),
                                  head.cell_centre(cell / columns, cell % columns) - corner);
      candidates.push_back(
          {{box.x * pixel.x, box.y * pixel.y, box.width * pixel.x, box.height * pixel.y}, score});
    }
  }
}

std::vector<Candidate> Finder::scan(const ImageView& picture, float min_face, float min_score,
                                    Scratch& scratch) const {
  std::vector<Candidate> candidates;
  const Box full = picture.bounds();
  std::optional<std::size_t> source;  // the level that the next is made from
  float scale = pyramid_.smallest_face / min_face;
  // Even sides get even padding, so that a mirror image is seen just as the picture is.
  const float unit = std::min(pyramid_.alignment, 2.0F);
  for (std::size_t index = 0; std::min(full.width, full.height) * scale >= 12; ++index) {
    if (index == scratch.levels.size()) scratch.levels.emplace_back();
    Scratch::Level& level = scratch.levels[index];
    const auto side = [&](float length) {
      return std::lrint(unit * std::rint(length * scale / unit));
    };
    level.picture.resize(side(full.height), side(full.width));
    if (source) {
      const Matrix& larger = scratch.levels[*source].picture;
      resample(larger, whole(larger), level.picture);
    } else {
      resample(picture, full, level.picture);
    }
    scan_level(level, full, min_score, candidates);
    const bool is_small = whole(level.picture).size() <= 2 * kSmallLevel;
    if (!is_small || index == 0) source = index;
    scale *= is_small ? pyramid_.small_step : pyramid_.step;
  }
  return merge_overlapping(std::move(candidates));
}

}  // namespace facedir
