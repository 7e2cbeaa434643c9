#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "face/finder.hpp"
#include "face/pose.hpp"
#include "image/encoder.hpp"
#include "media/picture.hpp"
#include "system/parallel.hpp"
#include "training/scene_training.hpp"

namespace facedir {
namespace {

constexpr int kCrop = 48;  // pixels
constexpr float kCropFace = kCrop / kCropMargin;

constexpr float kMinPoseConfidence =
    0.25F;  // within about 2° of a boundary, an answer is uncertain

// Targets are laid out like the outputs, but in place of the expected error stands the slack of
// the rotation in radians, or this if the rotation is unknown.
constexpr float kUnknownRotation = -1;

void encode_canvas(const Matrix& canvas, float* input) {
  Eigen::Map<Matrix> crop(input, kCrop, kCrop);
  crop = canvas;
  standardise(crop);
}

void draw_face_crop(const Stage& stage, Treatment treatment, Random& random, float* input,
                    float* target) {
  // Most crops are as well placed as a refined box, some as the finder's, a few as after a jump.
  const float kind = random.uniform();
  const float looseness = kind < 0.5F ? 0.03F : (kind < 0.88F ? 0.07F : 0.15F);
  const Point shift{random.normal(looseness), random.normal(looseness)};
  const float size = kCropFace * std::exp(random.normal(0.02F + 1.3F * looseness));
  const Portrait& portrait = stage.pick_portrait(random);
  const Point at = Point{kCrop / 2.0F, kCrop / 2.0F} + shift * kCropFace;
  const Placement placement = Stage::place(portrait, at, size, random);
  encode_canvas(stage.draw(portrait, placement, kCrop, random, treatment), input);

  const Box box = Stage::placed_box(portrait, placement);
  target[pose_output::x] = shift.x;
  target[pose_output::y] = shift.y;
  target[pose_output::width] = std::log(box.width / kCropFace);
  target[pose_output::height] = std::log(box.height / kCropFace);
  target[pose_output::face] = 1;
  if (!portrait.rotation) return;
  const Rotation rotation =
      to_rotation({0, 0, placement.angle / kDegree}) *
      (placement.mirrored ? mirrored(*portrait.rotation) : *portrait.rotation);
  std::copy_n(rotation.data(), rotation.size(), target + pose_output::rotation);
  target[pose_output::error] = portrait.slack * kDegree;
}

// What the scenes are drawn from. The last third of training is for polish: it adds gentle scenes
// for precision and backlit ones, and its hard decoys are those that would survive a real search.
struct Syllabus {
  const Stage& stage;
  std::vector<Decoy> decoys;
  std::vector<Decoy> hard;
  bool is_polishing = false;

  Treatment pick_treatment(float gentle_share, Random& random) const {
    if (!is_polishing) return Treatment::harsh;
    if (random.chance(gentle_share)) return Treatment::gentle;
    return random.chance(0.12F) ? Treatment::backlit : Treatment::harsh;
  }

  void draw(Random& random, float* input, float* target) const {
    std::fill_n(target, kPoseOutputs, 0.0F);
    target[pose_output::error] = kUnknownRotation;
    if (random.chance(is_polishing ? 0.78F : 0.83F)) {
      return draw_face_crop(stage, pick_treatment(0.2F, random), random, input, target);
    }
    const Decoy& decoy = random.pick(!hard.empty() && random.chance(0.6F) ? hard : decoys);
    encode_canvas(stage.draw(decoy, kCropFace, kCrop, random, pick_treatment(0.5F, random)), input);
  }
};

// Moves a decoy to where the network would centre a face on it, as a search does, and returns the
// log-odds of a face there.
float refine_decoy(Decoy& decoy, const PoseEstimator& estimator, PoseEstimator::Scratch& scratch) {
  const auto look = [&] {
    const Placement placement = decoy.placement(kCropFace, kCrop);
    Matrix canvas = decoy.draw(placement, kCrop);
    return estimator.look(view_of(to_grey(as_mat(canvas))),
                          Box::around(placement.at, kCropFace, kCropFace), false, scratch);
  };
  const Pose first = look();
  if (first.face_score < -4) return first.face_score;
  const Point centre = decoy.placement(kCropFace, kCrop).to_picture(first.box.centre());
  if (!whole(decoy.picture->full()).contains(centre)) return first.face_score;
  decoy.centre = centre;
  decoy.size *= first.box.size() / kCropFace;
  return look().face_score;
}

std::vector<Decoy> hardest_after_refining(const Syllabus& syllabus, const Network& network,
                                          const SceneOptions& options, Random& random) {
  const std::vector<Mipmap>& rooms = syllabus.stage.rooms();
  std::vector<Decoy> some(options.epoch_size / 3 + 1);
  for (Decoy& decoy : some) {
    // Large false alarms cost most, and the finder's are mostly small.
    decoy = random.chance(0.25F) ? syllabus.stage.pick_decoy(60, 300, random)
                                 : random.pick(syllabus.decoys);
  }
  const PoseEstimator estimator(network);
  std::vector<PoseEstimator::Scratch> scratches(options.threads);
  std::vector<float> scores(some.size());
  parallel_for(some.size(), options.threads, [&](std::size_t index, int thread) {
    Decoy refined = some[index];
    scores[index] = refine_decoy(refined, estimator, scratches[thread]);
    // On a portrait it might have moved onto the face.
    const bool is_room =
        !std::less{}(refined.picture, rooms.data()) && !std::less{}(&rooms.back(), refined.picture);
    if (is_room) some[index] = refined;
  });
  return highest_scoring(some, scores, some.size() / 12 + 1);
}

// Web pictures show other people too, so only parts of the main face and the body below it are
// known not to be faces.
bool is_safe_decoy(Box box, Box face) {
  const Point offset = (box.centre() - face.centre()) / face.size();
  const bool is_part = face.contains(box.centre()) && box.size() < 0.5F * face.size();
  const bool is_body = std::abs(offset.x) < 0.6F && offset.y > 0.65F && overlap(box, face) < 0.1F;
  return is_part || is_body;
}

// What the finder takes for faces in the rooms, seen several ways, and around the portraits.
std::vector<Decoy> find_decoys(const Stage& stage, const Finder& finder, int threads) {
  constexpr int kViews = 6;
  constexpr float kLowBar = -4.5F;
  const std::size_t room_views = stage.rooms().size() * kViews;
  std::vector<std::vector<Decoy>> found(room_views + stage.portraits().size());
  parallel_for(found.size(), threads, [&](std::size_t index) {
    Finder::Scratch scratch;
    Random random(0, index);
    if (index >= room_views) {
      const Portrait& portrait = stage.portraits()[index - room_views];
      const float min_face = std::max(portrait.box.size() / 5, 14.0F);
      for (const auto& [box, score] :
           finder.scan(view_of(portrait.picture.full()), min_face, kLowBar, scratch)) {
        if (found[index].size() < 2 && is_safe_decoy(box, portrait.box)) {
          found[index].push_back({&portrait.picture, box.centre(), box.size()});
        }
      }
      return;
    }
    const Mipmap& room = stage.rooms()[index / kViews];
    const Box bounds = whole(room.full());
    const std::size_t view = index % kViews;
    const int side = static_cast<int>(bounds.size());
    const Placement placement{bounds.centre(), Point{0.5F, 0.5F} * static_cast<float>(side), 1,
                              view < 2 ? 0 : random.within(180 * kDegree), view % 2 == 1};
    const bool inverted = view + 1 == kViews;
    Matrix canvas = room.draw(placement, side);
    if (inverted) canvas = 1 - canvas.array();
    const float min_face = bounds.size() / random.uniform(17, 28);
    const cv::Mat seen = to_grey(as_mat(canvas));
    for (const auto& [box, score] : finder.scan(view_of(seen), min_face, kLowBar, scratch)) {
      const Point centre = placement.to_picture(box.centre());
      if (found[index].size() < 10 && bounds.contains(centre)) {
        found[index].push_back(
            {&room, centre, box.size(), placement.angle, placement.mirrored, inverted});
      }
    }
    found[index].push_back(stage.pick_decoy(12, 250, random));
  });
  std::vector<Decoy> decoys;
  for (const auto& some : found) decoys.insert(decoys.end(), some.begin(), some.end());
  return decoys;
}

// Distances rather than their squares: the labels have outliers, and the aim is a low mean error.
double pose_error(const float* output, const float* target, float* delta) {
  constexpr float kFaceWeight = 2;
  const float label = target[pose_output::face];
  const float belief = sigmoid(output[pose_output::face]);
  double error = -kFaceWeight * std::log((label > 0 ? belief : 1 - belief) + 1e-7F);
  delta[pose_output::face] = kFaceWeight * (label - belief);
  if (label == 0) return error;

  for (int part = pose_output::x; part <= pose_output::height; ++part) {
    const float miss = target[part] - output[part];
    const float length = std::hypot(miss, 0.02F);
    error += 0.5F * length;
    delta[part] = 0.5F * miss / length;
  }
  const float slack = target[pose_output::error];
  if (slack == kUnknownRotation) return error;

  const Rotation miss = Rotation(target) - Rotation(output);
  for (int axis = 0; axis < 3; ++axis) {
    const float length = std::hypot(miss.col(axis).norm(), 0.015F);
    if (length <= slack) continue;
    error += length - slack;
    for (int row = 0; row < 3; ++row) delta[3 * row + axis] = miss(row, axis) / length;
  }
  if (slack == 0) {
    const float degrees = degrees_between(Rotation(target), Rotation(output));
    delta[pose_output::error] = 0.1F * (std::log(degrees + 0.5F) - output[pose_output::error]);
  }
  return error;
}

double pose_objective(const Matrix& outputs, const Matrix& targets, Matrix& deltas) {
  double error = 0;
  for (Eigen::Index row = 0; row < outputs.rows(); ++row) {
    error += pose_error(outputs.row(row).data(), targets.row(row).data(), deltas.row(row).data());
  }
  return error;
}

// The share of crops that are told right from decoys and, for faces, turned to within 10°.
double pose_accuracy(const Matrix& outputs, const Matrix& targets) {
  int right = 0;
  for (Eigen::Index row = 0; row < outputs.rows(); ++row) {
    const bool is_told =
        (outputs(row, pose_output::face) > 0) == (targets(row, pose_output::face) > 0);
    const float miss = degrees_between(nearest_rotation(Rotation(outputs.row(row).data())),
                                       Rotation(targets.row(row).data()));
    if (is_told && (targets(row, pose_output::error) != 0 || miss < 10)) ++right;
  }
  return right / static_cast<double>(outputs.rows());
}

}  // namespace

Network pose_network() {
  Network network{{kCrop, kCrop, 1}, {}};
  network.add(16, Activation::relu, {4, 2, 1})
      .add(32, Activation::relu, {3, 2, 1})
      .add(32, Activation::relu, {3, 1, 1})
      .add(64, Activation::relu, {3, 2, 1})
      .add(64, Activation::relu, {3, 1, 1})
      .add(96, Activation::relu, {3, 2, 1})
      .add(96, Activation::relu, {3, 1, 1})
      .add(96, Activation::relu)
      .add(kPoseOutputs, Activation::linear);
  return network;
}

Model train_pose(const Dataset& data, const Model& base, const SceneOptions& options,
                 const EpochCallback& callback) {
  if (!base.networks.contains("finder")) throw Error("the model to start from has no finder");
  const SceneTraining scenes(data, options);
  const Finder finder(base.networks.at("finder").network, Precision::full);
  Syllabus syllabus{scenes.training(), find_decoys(scenes.training(), finder, options.threads)};
  const Syllabus unseen{scenes.validation(),
                        find_decoys(scenes.validation(), finder, options.threads)};
  const Batch check = scenes.validation_batch(
      pose_network(), kPoseOutputs,
      [&](Random& random, float* input, float* target) { unseen.draw(random, input, target); });

  Course course;
  course.target_size = kPoseOutputs;
  course.example = [&](std::int64_t number, float* input, float* target) {
    Random random(options.seed, number);
    syllabus.draw(random, input, target);
  };
  course.objective = pose_objective;
  course.validate = [&](const Network& network) {
    const Matrix outputs = scenes.run(network, check.inputs);
    Matrix unused = outputs;
    return Score{
        pose_objective(outputs, check.targets, unused) / static_cast<double>(outputs.rows()),
        pose_accuracy(outputs, check.targets)};
  };
  course.before_epoch = [&](int epoch, const Network& network) {
    Random random(~options.seed, epoch);
    syllabus.is_polishing = 3 * epoch >= 2 * options.epochs;
    if (syllabus.is_polishing) {
      syllabus.hard = hardest_after_refining(syllabus, network, options, random);
      return;
    }
    std::vector<Decoy> some(options.epoch_size / 5 + 1);
    for (Decoy& decoy : some) decoy = random.pick(syllabus.decoys);
    syllabus.hard = scenes.hardest(
        network, some, some.size() / 12 + 1,
        [&](const Decoy& decoy, Random& own, float* input) {
          encode_canvas(scenes.training().draw(decoy, kCropFace, kCrop, own), input);
        },
        [](const Row& outputs) { return outputs[pose_output::face]; });
  };

  Model model = base;
  model.kind = ModelKind::pose;
  const auto directions = names_of(Direction{});
  model.classes.assign(directions.begin(), directions.end());
  model.min_confidence = kMinPoseConfidence;
  scenes.train_into(model, "pose", pose_network(), std::move(course), callback);
  return model;
}

}  // namespace facedir
