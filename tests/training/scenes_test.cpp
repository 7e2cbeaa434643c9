
#include "base/error.hpp"
#include "data/folder_walk.hpp"
#include "data/model_file.hpp"
#include "face/recogniser.hpp"
#include "support/support.hpp"
#include "training/finder_recipe.hpp"
#include "training/pose_recipe.hpp"

namespace facedir::test {
namespace {

// The samples, with the boxes and angles that the shipped model gives them, and two rooms.
Dataset sample_scenes(const TempFolder& folder) {
  const Recogniser general(load_model("general"));
  Recogniser::Scratch scratch;
  std::string table = "path,split,x,y,width,height,yaw,pitch,roll\n";
  for (const char* direction : {"left", "right", "up", "straight"}) {
    for (int number = 1; number <= 3; ++number) {
      const Detection face = general.recognise(view_of(sample(direction, number)), scratch).at(0);
      const auto [x, y, width, height] = *face.box;
      const auto [yaw, pitch, roll] = *face.angles;
      table += fmt::format("{},{},{}\n", sample_path(direction, number).string(),
                           number < 3 ? "train" : "validation",
                           fmt::join({x, y, width, height, yaw, pitch, roll}, ","));
    }
  }
  for (const char* name : {"rooms/a.png", "rooms/b.png"}) folder.write(name, empty_room({64, 48}));
  return load_dataset(folder.write("faces.csv", table));
}

// The largest gap between an objective's δ and its central difference, over some outputs.
float objective_gap(const Objective& objective, Matrix outputs, const Matrix& targets,
                    const std::function<bool(Eigen::Index column)>& is_checked) {
  constexpr float kStep = 1e-3F;
  Matrix deltas = Matrix::Zero(outputs.rows(), outputs.cols());
  Matrix unused = deltas;
  objective(outputs, targets, deltas);
  REQUIRE(deltas.cwiseAbs().maxCoeff() > 0.1F);
  float worst = 0;
  for (Eigen::Index at = 0; at < outputs.size(); ++at) {
    if (!is_checked(at % outputs.cols())) continue;
    outputs(at) -= kStep;
    const double before = objective(outputs, targets, unused);
    outputs(at) += 2 * kStep;
    const double after = objective(outputs, targets, unused);
    outputs(at) -= kStep;
    worst =
        std::max(worst, std::abs(static_cast<float>(before - after) / (2 * kStep) - deltas(at)));
  }
  return worst;
}

TEST_SUITE_BEGIN("scenes");

TEST_CASE("the finder's objective has the gradient that it reports") {
  Random random(30);
  Matrix targets = random_matrix(12, 5, random, -1);
  for (int cell = 0; cell < 12; ++cell) {
    targets(cell, 0) = std::array{2.0F, kBackgroundCell, kIgnoredCell, kBoxOnlyCell}.at(cell % 4);
  }
  CHECK(objective_gap(finder_objective, random_matrix(12, 5, random, -3, 3), targets,
                      [](Eigen::Index) { return true; }) < 5e-3);
}

TEST_CASE("the pose network's objective has the gradient that it reports") {
  const PoseUnits units(pose_network());
  Random random(31);
  Matrix targets = random_matrix(12, 15, random, -0.3F, 0.3F);
  for (int row = 0; row < 12; ++row) {
    Eigen::Map<Rotation>(&targets(row, units.rotation)) =
        to_rotation({random.within(80), random.within(60), random.within(60)});
    targets(row, units.face) = row % 4 == 3 ? 0 : 1;
    targets(row, units.error) =
        std::array{0.0F, 0.2F, kUnknownRotation, kUnknownRotation}.at(row % 4);
  }
  Matrix outputs = targets + random_matrix(12, 15, random, -0.3F, 0.3F);
  outputs.col(units.error) = random_matrix(12, 1, random, 0, 5);
  CHECK(objective_gap(pose_objective, outputs, targets,
                      [&](Eigen::Index unit) { return unit >= units.box; }) < 5e-3);
  // Where the expected error is right, it has no slope that the rotation could be said to miss.
  for (int row = 0; row < 12; ++row) {
    outputs(row, units.error) =
        std::log(0.5F + degrees_between(Rotation(&targets(row, units.rotation)),
                                        Rotation(&outputs(row, units.rotation))));
  }
  CHECK(objective_gap(pose_objective, outputs, targets, [](Eigen::Index) { return true; }) < 5e-3);
}

TEST_CASE("a row's direction is believed over angles that fall short of it") {
  const TempFolder folder;
  Dataset data = sample_scenes(folder);
  data.samples.resize(2);
  data.samples[0].label = data.samples[1].label = "down";
  data.samples[0].angles = cv::Vec3f(0, -14, 0);
  data.samples[1].angles = cv::Vec3f(0, -40, 0);
  const PhotoSet photos(data, pictures_below(folder / "rooms"), 1);
  const auto pitch = [&](int row) {
    return to_angles(*photos.photos()[row].faces[0].rotation).pitch;
  };
  CHECK(std::abs(pitch(0) + 27.5F) < 0.6F);
  CHECK(std::abs(pitch(1) + 40) < 0.01F);
}

TEST_CASE("a few thousand scenes teach the networks where a new face is, and which way it points") {
  const TempFolder folder;
  const Dataset data = sample_scenes(folder);
  SceneOptions options{.backgrounds = folder / "rooms",
                       .epochs = 4,
                       .epoch_size = 1280,
                       .threads = 2,
                       .rate = 0.015F};
  const Model finder = train_finder(data, options, {});
  options.epoch_size = 2560;
  const Model model = train_pose(data, finder, options, {});
  for (const auto& [name, trained] : model.networks) {
    CHECK(trained.history.best_score()->error <
          0.8 * trained.history.epochs.front().validation->error);
  }
  Recogniser::Scratch scratch;
  for (const std::string direction : {"left", "right"}) {
    const cv::Mat picture = sample(direction, 9);
    const Box box =
        *Recogniser(load_model("general")).recognise(view_of(picture), scratch).at(0).box;
    Locator::Scratch own;
    CHECK(overlap(Finder(model).scan(view_of(picture), 16, -5, own.finder).at(0).box, box) > 0.3F);
    const Pose pose = PoseEstimator(model.main()).look(view_of(picture), box, {}, own.pose);
    CHECK(to_angles(pose.rotation).yaw * (direction == "left" ? -1 : 1) > 15);
  }
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("threads");

TEST_CASE("scene training gives one file on any number of threads, and when resumed") {
  const TempFolder folder;
  Dataset data = sample_scenes(folder);
  SceneOptions options{.backgrounds = folder / "rooms", .epochs = 2, .epoch_size = 12};
  const Model straight_through = train_finder(data, options, {});

  options.threads = 2;
  options.checkpoint = folder / "checkpoint";
  const Model half = train_finder(data, options, [](const TrainingRun&) { return false; });
  CHECK(half.main().history.stop_reason == StopReason::interrupted);
  options.resume = true;
  CHECK(serialise(train_finder(data, options, {})) == serialise(straight_through));
  data.samples[0].box->x += 1;
  CHECK_HAS(error_of([&] { train_finder(data, options, {}); }), "other data or settings");
  data.samples[0].box->x -= 1;
  options.seed = 2;
  CHECK_HAS(error_of([&] { train_finder(data, options, {}); }), "other data or settings");

  options.resume = false;
  options.epochs = 1;
  const Model whole =
      parse_model(serialise(train_pose(data, straight_through, options, {})), "whole");
  CHECK(whole.kind == ModelKind::pose);
  CHECK(largest_difference(whole.networks.at("finder").network, straight_through.main().network) ==
        0);
  CHECK_HAS(error_of([&] { Recogniser unusable(straight_through); }), "only a finder");

  options.base = &whole;
  const Network further = train_finder(data, options, {}).main().network;
  CHECK(largest_difference(further, straight_through.main().network) > 0);
  CHECK(largest_difference(further, straight_through.main().network) < 0.05);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
