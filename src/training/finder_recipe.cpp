#include <algorithm>
#include <cmath>

#include "face/finder.hpp"
#include "image/encoder.hpp"
#include "training/scene_training.hpp"

namespace facedir {
namespace {

constexpr int kPatch = 64;  // pixels along a training scene
constexpr int kPatchCells = kPatch / kFinderStride;
constexpr float kFaceCell = 1;  // a cell's target score; the rest are background, at 0
constexpr float kIgnoredCell = -1;
using CellTable = Eigen::Matrix<float, kPatchCells * kPatchCells, kFinderOutputs, Eigen::RowMajor>;

// Sometimes only a frame around `subject` is kept, as when a face fills a small picture.
void encode_patch(const Matrix& canvas, Box subject, Random& random, float* input) {
  const cv::Rect all(0, 0, kPatch, kPatch);
  cv::Rect frame = all;
  if (random.chance(0.12F)) {
    const auto margin = [&] { return random.uniform(-0.05F, 0.45F) * subject.size(); };
    const Point before{margin(), margin()};
    const Point after{margin(), margin()};
    frame &=
        cv::Rect(to_cv(Box::between(subject.top_left() - before, subject.bottom_right() + after)));
    if (frame.empty()) frame = all;
  }
  Eigen::Map<Matrix> patch(input, kPatch, kPatch);
  patch.setZero();
  normalise_locally(canvas.block(frame.y, frame.x, frame.height, frame.width),
                    patch.block(frame.y, frame.x, frame.height, frame.width));
}

void encode_decoy_patch(const Stage& stage, const Decoy& decoy, Random& random, float* input) {
  const Box middle = Box::around({kPatch / 2.0F, kPatch / 2.0F}, kTypicalFace, kTypicalFace);
  encode_patch(stage.draw(decoy, kTypicalFace, kPatch, random), middle, random, input);
}

void label_cells(Box box, Eigen::Map<CellTable> cells) {
  const float size = box.size();
  if (size > 52) return;  // parts of a much larger face are background
  const bool is_in_range = size >= 14 && size <= 36;
  for (int cell = 0; cell < cells.rows(); ++cell) {
    const Point offset =
        box.centre() - Point{cell_centre(cell % kPatchCells), cell_centre(cell / kPatchCells)};
    const float distance = std::max(std::abs(offset.x), std::abs(offset.y));
    if (is_in_range && distance <= 2.5F + 0.15F * size) {
      cells.row(cell) << kFaceCell, offset.x / kFinderStride, offset.y / kFinderStride,
          std::log(box.width / kTypicalFace), std::log(box.height / kTypicalFace);
    } else if (distance <= 4 + 0.3F * size) {
      cells(cell, finder_output::score) = kIgnoredCell;
    }
  }
}

void draw_finder_scene(const Stage& stage, const std::vector<Decoy>& hard, Random& random,
                       float* input, float* target) {
  Eigen::Map<CellTable> cells(target);
  cells.setZero();
  if (random.chance(0.22F)) {
    const bool is_hard = !hard.empty() && random.chance(0.7F);
    encode_decoy_patch(stage, is_hard ? random.pick(hard) : stage.pick_decoy(12, 130, random),
                       random, input);
    return;
  }
  const Portrait& portrait = stage.pick_portrait(random);
  const bool is_close_up = random.chance(0.1F);
  const float size = is_close_up ? random.log_uniform(56, 200) : random.log_uniform(14.1F, 35.9F);
  const float reach = is_close_up ? 0.6F * size : kPatch / 2.0F - 0.35F * size;
  const Point at{kPatch / 2.0F + random.within(reach), kPatch / 2.0F + random.within(reach)};
  const Placement placement = Stage::place(portrait, at, size, random);
  const Box box = Stage::placed_box(portrait, placement);
  encode_patch(stage.draw(portrait, placement, kPatch, random), box, random, input);
  label_cells(box, cells);
}

// Cross-entropy on each cell's score, and absolute error on the boxes of face cells.
double finder_objective(const Matrix& outputs, const Matrix& targets, Matrix& deltas) {
  double error = 0;
  for (Eigen::Index at = 0; at < outputs.size(); at += kFinderOutputs) {
    const float label = targets(at);
    if (label == kIgnoredCell) continue;
    const float belief = sigmoid(outputs(at));
    const float weight = label == kFaceCell ? 2 : 1;  // a miss is final; a false alarm is checked
    error -= weight * std::log((label == kFaceCell ? belief : 1 - belief) + 1e-7F);
    deltas(at) = weight * (label - belief);
    for (int part = 1; label == kFaceCell && part < kFinderOutputs; ++part) {
      const float miss = targets(at + part) - outputs(at + part);
      const float length = std::hypot(miss, 0.05F);
      const float share = part >= finder_output::width ? 1 : 0.4F;
      error += share * length;
      deltas(at + part) = share * miss / length;
    }
  }
  return error;
}

// The share of faces that outscore all but a few background cells.
double finder_recall(const Matrix& outputs, const Matrix& targets) {
  std::vector<float> faces;
  std::vector<float> background;
  for (Eigen::Index row = 0; row < outputs.rows(); ++row) {
    std::optional<float> best;
    for (Eigen::Index at = 0; at < outputs.cols(); at += kFinderOutputs) {
      const float score = outputs(row, at);
      if (targets(row, at) == kFaceCell) best = std::max(best.value_or(score), score);
      if (targets(row, at) == 0) background.push_back(score);
    }
    if (best) faces.push_back(*best);
  }
  const auto bar = background.begin() + std::ssize(background) / 1000;
  std::ranges::nth_element(background, bar, std::greater{});
  return static_cast<double>(
             std::ranges::count_if(faces, [&](float face) { return face > *bar; })) /
         static_cast<double>(std::max<std::size_t>(faces.size(), 1));
}

}  // namespace

Network finder_network() {
  Network network{{kPatch, kPatch, 1}, {}};
  network.add(16, Activation::relu, {4, 2, 1})
      .add(16, Activation::relu, {3, 2, 1})
      .add(16, Activation::relu, {3, 1, 1})
      .add(32, Activation::relu, {3, 2, 1})
      .add(32, Activation::relu, {3, 1, 1})
      .add(32, Activation::relu, {3, 1, 1})
      .add(kFinderOutputs, Activation::linear, {1, 1, 0});
  return network;
}

Model train_finder(const Dataset& data, const SceneOptions& options,
                   const EpochCallback& callback) {
  const SceneTraining scenes(data, options);
  std::vector<Decoy> hard;
  const Batch check =
      scenes.validation_batch(finder_network(), CellTable::SizeAtCompileTime,
                              [&](Random& random, float* input, float* target) {
                                draw_finder_scene(scenes.validation(), {}, random, input, target);
                              });

  Course course;
  course.target_size = CellTable::SizeAtCompileTime;
  course.example = [&](std::int64_t number, float* input, float* target) {
    Random random(options.seed, number);
    draw_finder_scene(scenes.training(), hard, random, input, target);
  };
  course.objective = finder_objective;
  course.validate = [&](const Network& network) {
    const Matrix outputs = scenes.run(network, check.inputs);
    Matrix unused = outputs;
    return Score{
        finder_objective(outputs, check.targets, unused) / static_cast<double>(outputs.rows()),
        finder_recall(outputs, check.targets)};
  };
  course.before_epoch = [&](int epoch, const Network& network) {
    Random random(~options.seed, epoch);
    std::vector<Decoy> decoys(options.epoch_size / 5 + 1);
    for (Decoy& decoy : decoys) decoy = scenes.training().pick_decoy(12, 130, random);
    hard = scenes.hardest(
        network, decoys, decoys.size() / 8 + 1,
        [&](const Decoy& decoy, Random& own, float* input) {
          encode_decoy_patch(scenes.training(), decoy, own, input);
        },
        [](const Row& outputs) {
          return Eigen::Map<const CellTable>(outputs.data()).col(finder_output::score).maxCoeff();
        });
  };

  Model model;
  model.kind = ModelKind::finder;
  scenes.train_into(model, "finder", finder_network(), std::move(course), callback);
  return model;
}

}  // namespace facedir
