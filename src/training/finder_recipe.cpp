#include "training/finder_recipe.hpp"

#include <algorithm>
#include <cmath>

#include "face/finder.hpp"
#include "training/scene.hpp"

namespace facedir {
namespace {

constexpr int kPatch = 128;  // pixels along a training scene
constexpr float kPatchSide = kPatch;
constexpr int kCellValues = 5;  // a score and a box
constexpr Normalisation kFinderNormalisation = Normalisation::logarithm;

// The faces that each stride answers for, in strides, and those that it learns to pass over.
constexpr float kSmallestInStrides = 1.45F;
constexpr float kLargestInStrides = 5.5F;
constexpr float kTooLargeInStrides = 7.5F;
constexpr float kSmallestTurnedFace = 18;  // pixels; smaller ones need only be found upright

void encode_scene(const Scene& scene, const PhotoSet& photos, Random& random, float* input) {
  const Matrix canvas = scene.draw(photos, kPatch, false, random);
  normalise(canvas.cwiseMax(0), kFinderNormalisation, Eigen::Map<Matrix>(input, kPatch, kPatch));
  vectorised_loop(canvas.size(), [=, pixels = canvas.data()](auto at) {
    input[at] = pixels[at] == kOutside ? 0 : input[at];  // as the finder pads a level
  });
}

// One head's targets.
struct CellGrid {
  FinderHead head;
  int side;
  float* cells;

  // Calls `visit(cell, centre)` for those within `distance` of a place, along both axes.
  template <typename Visit>
  void each_near(Point place, float distance, Visit visit) const {
    const auto first = [&](float at) {
      return std::max(static_cast<int>(std::ceil((at - distance - head.origin) / head.stride)), 0);
    };
    const auto last = [&](float at) {
      return std::min(static_cast<int>(std::floor((at + distance - head.origin) / head.stride)),
                      side - 1);
    };
    for (int row = first(place.y); row <= last(place.y); ++row) {
      for (int column = first(place.x); column <= last(place.x); ++column) {
        visit(cells + (row * side + column) * kCellValues, head.cell_centre(row, column));
      }
    }
  }
};

void label_face(const CellGrid& grid, Box box, bool is_wanted) {
  const float stride = grid.head.stride;
  const float size = box.size() / stride;
  if (size > kTooLargeInStrides) return;  // parts of a much larger face are background
  if (stride > 8 && size < 1) return;
  grid.each_near(box.centre(), (0.5F + 0.25F * size) * stride, [](float* cell, Point /*centre*/) {
    if (*cell == kBackgroundCell) *cell = kIgnoredCell;
  });
  if (size < 1) return;
  const bool is_in_range = size >= kSmallestInStrides && size <= kLargestInStrides;
  const float distance = std::max(0.3F + 0.14F * size, 0.501F);
  grid.each_near(box.centre(), distance * stride, [&](float* cell, Point centre) {
    const std::array target = grid.head.encode(box, centre);
    const bool is_nearer = std::hypot(target[0], target[1]) < std::hypot(cell[1], cell[2]);
    if (*cell != kIgnoredCell && *cell != kBackgroundCell && !is_nearer) return;
    // A miss is final, while a false alarm is checked. Small faces have fewer cells.
    *cell = is_wanted && is_in_range ? 1.5F / distance : kBoxOnlyCell;
    std::ranges::copy(target, cell + 1);
  });
}

void label_scene(const Scene& scene, const std::vector<FinderHead>& heads, float* target) {
  const Photo& photo = *scene.subject.photo;
  const Placement& placement = scene.placement;
  const bool is_turned = std::cos(placement.angle) < 0.6F;
  for (const FinderHead& head : heads) {
    const CellGrid grid{head, kPatch / static_cast<int>(head.stride), target};
    target = std::fill_n(target, grid.side * grid.side * kCellValues, kBackgroundCell);
    if (!photo.is_exhaustive) {
      grid.each_near({}, kPatchSide, [&](float* cell, Point centre) {
        const Point place = placement.to_picture(centre);
        if (scene.frame.contains(place) && !photo.is_known(place)) *cell = kIgnoredCell;
      });
    }
    for (const LabelledFace& face : photo.faces) {
      const float framed = intersection(face.box, scene.frame).area() / face.box.area();
      if (framed == 0) continue;
      const Box box = placement.to_canvas(face.box);
      const float shown = intersection(box, {0, 0, kPatchSide, kPatchSide}).area() / box.area();
      const float detail = std::min(face.box.size(), box.size() / scene.blur);  // pixels
      label_face(grid, box,
                 !face.is_ignored && framed * shown > 0.5F && detail > 9 &&
                     (!is_turned || box.size() >= kSmallestTurnedFace));
    }
  }
}

SceneStyle pick_finder_style(Random& random) {
  const float draw = random.uniform();
  return draw < 0.45F ? SceneStyle::gentle
                      : (draw < 0.93F ? SceneStyle::harsh : SceneStyle::backlit);
}

Scene negative_scene(const Subject& subject, Random& random) {
  const Point at{random.uniform(0.3F, 0.7F) * kPatchSide, random.uniform(0.3F, 0.7F) * kPatchSide};
  const float size = 44 * std::exp(random.normal(0.25F));
  const float angle = random.normal(8 * kDegree);
  return {subject, pick_finder_style(random), at, size, angle, random};
}

Subject pick_finder_negative(const PhotoSet& photos, Random& random) {
  return photos.pick_negative(0.04F, 0.9F, random);
}

Scene pick_finder_scene(const PhotoSet& photos, const std::vector<Subject>& hard, Random& random) {
  const float kind = random.uniform();
  if (kind < 0.15F) {
    const bool is_hard = !hard.empty() && random.chance(0.75F);
    return negative_scene(is_hard ? random.pick(hard) : pick_finder_negative(photos, random),
                          random);
  }
  const Subject& subject = (kind < 0.35F ? photos.posed() : photos.in_context()).pick(random);
  const float largest =
      std::clamp(2 * subject.box.size(), 20.0F, random.chance(0.1F) ? 260.0F : 96.0F);
  const float size =
      12 * std::pow(largest / 12, std::pow(random.uniform(), 1.4F));  // most are small
  // Now and then the face is far off, and the scene is of what surrounds people.
  const bool is_aside = subject.photo->is_exhaustive && random.chance(0.15F);
  const float spread =
      is_aside ? 1.5F * kPatchSide : std::max(kPatchSide / 2 - 0.3F * size, 0.3F * size);
  const Point at{kPatchSide / 2 + random.within(spread), kPatchSide / 2 + random.within(spread)};
  const float turn = random.uniform();
  const float degrees = turn < 0.8F
                            ? random.normal(7)
                            : random.within(turn < 0.88F || size < kSmallestTurnedFace ? 45 : 180);
  return {subject, pick_finder_style(random), at, size, degrees * kDegree, random};
}

// The share of face cells that outscore all but one in 2,000 background cells.
double finder_recall(const Matrix& outputs, const Matrix& targets) {
  std::vector<float> faces;
  std::vector<float> background;
  for (Eigen::Index at = 0; at < outputs.size(); at += kCellValues) {
    if (targets(at) >= 0) (targets(at) > 0 ? faces : background).push_back(outputs(at));
  }
  if (faces.empty() || background.empty()) return 0;
  const auto bar = background.begin() + std::ssize(background) / 2000;
  std::ranges::nth_element(background, bar, std::greater{});
  const auto found = std::ranges::count_if(faces, [&](float face) { return face > *bar; });
  return static_cast<double>(found) / static_cast<double>(faces.size());
}

}  // namespace

double finder_objective(const Matrix& outputs, const Matrix& targets, Matrix& deltas) {
  double error = 0;
  for (Eigen::Index at = 0; at < outputs.size(); at += kCellValues) {
    const float label = targets(at);
    if (label >= 0)
      error += logistic_error(outputs(at), label > 0, label > 0 ? label : 1, deltas(at));
    if (label == kBackgroundCell || label == kIgnoredCell) continue;
    for (int part = 1; part < kCellValues; ++part) {
      const float weight = (part <= 2 ? 0.5F : 1.2F) * (label > 0 ? 1 : 0.3F);
      error +=
          distance_error(outputs(at + part), targets(at + part), 0.05F, weight, deltas(at + part));
    }
  }
  return error;
}

// A feature pyramid (Lin et al., 2017) of two levels: small faces are found at stride 8, with
// context from stride 16.
Network finder_network() {
  constexpr Activation kRelu = Activation::relu;
  constexpr Window kPixel{1, 1, 0};
  constexpr Window kSame{3, 1, 1};
  constexpr Window kHalve{4, 2, 1};
  Network network{{kPatch, kPatch, 1}, {}};
  const Node eighth = network.add(32, kRelu, {8, 4, 2}).add(48, kRelu, kHalve).last();
  const Node fine = network.add(48, kRelu, kSame, {.shortcut = eighth}).last();
  const Node sixteenth = network.add(64, kRelu, kHalve).last();
  const Node coarse =
      network.add(64, kRelu, kSame).add(64, kRelu, kSame, {.shortcut = sixteenth}).last();
  const Node context = network.add(48, kRelu, kPixel).last();
  network.add(48, kRelu, kSame, {fine, context}).add_head(finder_outputs(8), kPixel);
  network.add(64, kRelu, kPixel, {.input = coarse}).add_head(finder_outputs(16), kPixel);
  return network;
}

Model train_finder(const Dataset& data, const SceneOptions& options,
                   const EpochCallback& callback) {
  const SceneTraining scenes(data, options);
  SceneRecipe recipe{"finder",
                     {.network = finder_network(),
                      .encoding = {0, kFinderNormalisation},
                      .is_mirror_symmetric = true,
                      .knows_any_roll = true},
                     {1, -1, 1, 1, 1},
                     64};
  const std::vector<FinderHead> heads = finder_heads(recipe.start.network);
  recipe.target_size = recipe.start.network.output_size();
  recipe.draw = [&](const PhotoSet& photos, const std::vector<Subject>& hard, Random& random,
                    float* input, float* target) {
    const Scene scene = pick_finder_scene(photos, hard, random);
    encode_scene(scene, photos, random, input);
    label_scene(scene, heads, target);
  };
  recipe.objective = finder_objective;
  recipe.accuracy = finder_recall;
  recipe.mine = [&](const Network& network, Random& random) {
    std::vector<Subject> negatives(options.epoch_size / 12 + 1);
    for (Subject& negative : negatives) negative = pick_finder_negative(scenes.training(), random);
    const ForwardPass pass(network);
    std::vector<ForwardPass::Scratch> scratches(options.threads);
    return scenes.hardest(
        negatives, 0.15F, random, [&](Subject& negative, Random& own, int thread) {
          Row input(network.input.size());
          encode_scene(negative_scene(negative, own), scenes.training(), own, input.data());
          pass.run(input.data(), network.input, 1, scratches[thread]);
          float best = -kUnbounded;
          for (const FinderHead& head : heads) {
            best = std::max(best, scratches[thread].values(head.node).col(head.score).maxCoeff());
          }
          return best;
        });
  };

  Model model;
  model.kind = ModelKind::finder;
  model.pyramid = {.smallest_face = 16, .step = 0.3F, .small_step = 0.5F, .alignment = 16};
  scenes.train_into(model, recipe, callback);
  return model;
}

}  // namespace facedir
