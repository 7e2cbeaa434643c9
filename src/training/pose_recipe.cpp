#include "training/pose_recipe.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "face/finder.hpp"
#include "face/pose.hpp"
#include "media/opencv_bridge.hpp"
#include "system/parallel.hpp"
#include "training/scene.hpp"

namespace facedir {
namespace {

constexpr int kCrop = 64;  // pixels
constexpr Encoding kPoseEncoding{1.4F, Normalisation::centre};
constexpr float kCropFace = kCrop / kPoseEncoding.margin;
constexpr Point kCropCentre{kCrop / 2.0F, kCrop / 2.0F};

constexpr float kMinPoseConfidence = 0.25F;  // about 2° from a boundary

// Chosen on the validation rows: the lowest bars that give 4 false faces in 100 photos, or fewer.
constexpr SearchThresholds kPoseThresholds{.min_face = 1.0F / 48,
                                           .candidate = -3.5F,
                                           .further = -2,
                                           .finder_weight = 0.5F,
                                           .face = 2.5F,
                                           .smallness = 0.5F,
                                           .turned = 1.2F,
                                           .allowance = 3.7F,
                                           .sure = 3,
                                           .keep = -1.5F,
                                           .firm = 3,
                                           .obscure_score = 0,
                                           .obscure_error = 16,
                                           .boundary_share = 0.8F};

const PoseUnits& pose_units() {
  static const PoseUnits units(pose_network());
  return units;
}

void encode_crop_of(const Scene& scene, const PhotoSet& photos, Random& random, float* input) {
  normalise(scene.draw(photos, kCrop, true, random).cwiseMax(0), kPoseEncoding.normalisation,
            Eigen::Map<Matrix>(input, kCrop, kCrop));
}

// A face of a few pixels is hard enough as it is.
SceneStyle pick_pose_style(const Subject& subject, Random& random) {
  if (random.chance(subject.box.size() < 32 ? 0.75F : 0.35F)) return SceneStyle::gentle;
  return random.chance(0.13F) ? SceneStyle::backlit : SceneStyle::harsh;
}

void draw_face(const PhotoSet& photos, Random& random, float* input, float* target) {
  const PoseUnits& units = pose_units();
  const Subject& subject =
      (random.chance(0.72F) ? photos.posed() : photos.in_context()).pick(random);
  // Most crops are as well placed as a refined box, some as the finder's, a few as after a jump.
  const float kind = random.uniform();
  const float looseness = kind < 0.55F ? 0.03F : (kind < 0.9F ? 0.07F : 0.14F);
  const Point shift{random.normal(looseness), random.normal(looseness)};
  const float size = kCropFace * std::exp(random.normal(0.02F + 1.3F * looseness));
  const float turn = random.uniform();
  const bool is_any_roll = turn > 0.9F && subject.box.size() > 24;
  const float degrees = turn < 0.76F ? random.normal(9) : random.within(is_any_roll ? 180 : 58);
  const Scene scene(subject, pick_pose_style(subject, random), kCropCentre + shift * kCropFace,
                    size, degrees * kDegree, random);
  encode_crop_of(scene, photos, random, input);

  const Box box = scene.placement.to_canvas(subject.box);
  std::ranges::copy(std::array{shift.x, shift.y, std::log(box.width / kCropFace),
                               std::log(box.height / kCropFace)},
                    target + units.box);
  target[units.face] = 1;
  const auto& rotation = subject.face->rotation;
  if (!rotation) return;
  Eigen::Map<Rotation>(target + units.rotation) =
      to_rotation({0, 0, degrees}) * (scene.placement.mirrored ? mirrored(*rotation) : *rotation);
  // A search turns such a crop upright and looks again, so a rough answer will do.
  target[units.error] =
      (std::abs(degrees) > 70 ? 10 + subject.face->slack : subject.face->slack) * kDegree;
}

void draw_pose_scene(const PhotoSet& photos, const std::vector<Subject>& hard, Random& random,
                     float* input, float* target) {
  std::fill_n(target, pose_units().error + 1, 0.0F);
  target[pose_units().error] = kUnknownRotation;
  if (random.chance(0.76F)) return draw_face(photos, random, input, target);
  const Subject subject = !hard.empty() && random.chance(0.9F)
                              ? random.pick(hard)
                              : photos.pick_negative(0.04F, 0.8F, random);
  const Point shift{random.normal(0.04F), random.normal(0.04F)};
  const float size = kCropFace * std::exp(random.normal(0.08F));
  const float degrees = random.chance(0.9F) ? random.normal(10) : random.within(180);
  encode_crop_of({subject, pick_pose_style(subject, random), kCropCentre + shift * kCropFace, size,
                  degrees * kDegree, random},
                 photos, random, input);
}

// What the finder most takes for faces, and that is none.
std::vector<Subject> find_false_alarms(const PhotoSet& set, const Finder& finder, int threads) {
  constexpr float kLowBar = -5;
  std::vector<std::vector<Subject>> found(set.photos().size());
  std::vector<Finder::Scratch> scratches(threads);
  parallel_for(found.size(), threads, [&](std::size_t index, int thread) {
    const Photo& photo = set.photos()[index];
    const std::size_t most = photo.is_exhaustive ? (photo.faces.empty() ? 8 : 24) : 1;
    const float min_face = std::max(
        photo.is_exhaustive ? photo.bounds().size() / 56 : photo.faces[0].box.size() / 4, 14.0F);
    for (const auto& [box, score] :
         finder.scan(view_of(photo.picture.full()), min_face, kLowBar, scratches[thread])) {
      if (found[index].size() < most && photo.is_negative(box))
        found[index].push_back({&photo, box});
    }
  });
  std::vector<Subject> all;
  for (const auto& some : found) all.insert(all.end(), some.begin(), some.end());
  return all;
}

// Returns the log-odds of a face, and moves the negative to where the network would centre one on
// it, as a search does.
float refine_negative(Subject& negative, const PoseEstimator& estimator,
                      PoseEstimator::Scratch& scratch) {
  const Photo& photo = *negative.photo;
  const Pose pose = estimator.look(view_of(photo.picture.full()), negative.box, {}, scratch);
  if (pose.face_score > -4 && photo.is_negative(pose.box)) negative.box = pose.box;
  return pose.face_score;
}

double pose_error(const float* output, const float* target, float* delta) {
  const PoseUnits& units = pose_units();
  const bool is_face = target[units.face] > 0;
  double error = logistic_error(output[units.face], is_face, 2, delta[units.face]);
  if (!is_face) return error;
  for (int part = units.box; part < units.box + 4; ++part) {
    error += distance_error(output[part], target[part], 0.02F, 0.6F, delta[part]);
  }
  const float slack = target[units.error];
  if (slack == kUnknownRotation) return error;

  const Rotation wanted(target + units.rotation);
  const Rotation given(output + units.rotation);
  for (int axis = 0; axis < 3; ++axis) {
    constexpr float kWeight = 2;
    const Eigen::Vector3f miss = wanted.col(axis) - given.col(axis);
    const float length = std::hypot(miss.norm(), 0.015F);
    if (length <= slack) continue;
    error += kWeight * (length - slack);
    Eigen::Map<Rotation>(delta + units.rotation).col(axis) = kWeight * miss / length;
  }
  if (slack > 0) return error;
  // The Laplace likelihood, whose best guess is the mean error.
  const float degrees = degrees_between(wanted, given) + 0.5F;
  const float ratio = std::log(degrees) - output[units.error];
  const float surprise = std::min(std::exp(ratio), 5.0F);
  delta[units.error] = 0.1F * (surprise - 1);
  return error + 0.1F * (surprise * (1 + ratio - std::log(surprise)) - ratio - 1);
}

// The share of crops that are told right from negatives and, for faces, turned to within 10°.
double pose_accuracy(const Matrix& outputs, const Matrix& targets) {
  const PoseUnits& units = pose_units();
  int right = 0;
  for (Eigen::Index row = 0; row < outputs.rows(); ++row) {
    const bool is_told = (outputs(row, units.face) > 0) == (targets(row, units.face) > 0);
    const float miss = degrees_between(nearest_rotation(Rotation(&outputs(row, units.rotation))),
                                       Rotation(&targets(row, units.rotation)));
    if (is_told && (targets(row, units.error) != 0 || miss < 10)) ++right;
  }
  return right / static_cast<double>(outputs.rows());
}

}  // namespace

double pose_objective(const Matrix& outputs, const Matrix& targets, Matrix& deltas) {
  double error = 0;
  for (Eigen::Index row = 0; row < outputs.rows(); ++row) {
    error += pose_error(outputs.row(row).data(), targets.row(row).data(), deltas.row(row).data());
  }
  return error;
}

// A small residual network (He et al., 2016).
Network pose_network() {
  constexpr Activation kRelu = Activation::relu;
  constexpr Window kSame{3, 1, 1};
  constexpr Window kHalve{4, 2, 1};
  Network network{{kCrop, kCrop, 1}, {}};
  const Node quarter = network.add(16, kRelu, kHalve).add(32, kRelu, kHalve).last();
  network.add(32, kRelu, kSame, {.shortcut = quarter});
  for (const int units : {64, 96}) {
    const Node halved = network.add(units, kRelu, kHalve).last();
    network.add(units, kRelu, kSame).add(units, kRelu, kSame, {.shortcut = halved});
  }
  return network.add(128, kRelu).add_head(pose_outputs());
}

Model train_pose(const Dataset& data, const Model& base, const SceneOptions& options,
                 const EpochCallback& callback) {
  if (!base.networks.contains("finder")) throw Error("the model to start from has no finder");
  const SceneTraining scenes(data, options);
  const Finder finder(base);
  const std::vector<Subject> alarms = find_false_alarms(scenes.training(), finder, options.threads);
  SceneRecipe recipe{"pose",
                     {.network = pose_network(),
                      .encoding = kPoseEncoding,
                      .is_mirror_symmetric = true,
                      .knows_any_roll = true},
                     {1, -1, -1, -1, 1, 1, -1, 1, 1, -1, 1, 1, 1, 1, 1},
                     256};
  recipe.target_size = recipe.start.network.output_size();
  recipe.draw = draw_pose_scene;
  recipe.objective = pose_objective;
  recipe.accuracy = pose_accuracy;
  recipe.validation_negatives = find_false_alarms(scenes.validation(), finder, options.threads);
  recipe.mine = [&](const Network& network, Random& random) {
    std::vector<Subject> negatives(alarms.empty() ? 0 : options.epoch_size / 4 + 1);
    for (Subject& negative : negatives) negative = random.pick(alarms);
    TrainedNetwork current = recipe.start;
    current.network = network;
    const PoseEstimator estimator(current);
    std::vector<PoseEstimator::Scratch> scratches(options.threads);
    std::vector<Subject> hard = scenes.hardest(
        negatives, 0.15F, random, [&](Subject& negative, Random& /*own*/, int thread) {
          return refine_negative(negative, estimator, scratches[thread]);
        });
    // As many again are any of the finder's, since the very hardest are often unlabelled faces.
    hard.insert(hard.end(), negatives.begin(), negatives.begin() + std::ssize(hard));
    return hard;
  };

  Model model = base;
  model.kind = ModelKind::pose;
  const auto directions = names_of(Direction{});
  model.classes.assign(directions.begin(), directions.end());
  model.min_confidence = kMinPoseConfidence;
  model.search = kPoseThresholds;
  scenes.train_into(model, recipe, callback);
  return model;
}

}  // namespace facedir
