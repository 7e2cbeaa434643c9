
#include "base/error.hpp"
#include "face/recogniser.hpp"
#include "support/support.hpp"
#include "training/scene_training.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("threads");

TEST_CASE("scene training gives one file on any number of threads, and when resumed") {
  const TempFolder folder;
  std::string table = "path,split,direction,x,y,width,height\n";
  for (const char* direction : {"left", "right", "up", "straight"}) {
    table +=
        fmt::format("{},train,{},44,34,40,52\n", sample_path(direction, 1).string(), direction);
    table += fmt::format("{},validation,{},44,34,40,52\n", sample_path(direction, 2).string(),
                         direction);
  }
  const Dataset data = load_dataset(folder.write("faces.csv", table));
  for (const char* name : {"rooms/a.png", "rooms/b.png"}) folder.write(name, empty_room({64, 48}));
  SceneOptions options{.backgrounds = folder / "rooms", .epochs = 2, .epoch_size = 40};
  const Model straight_through = train_finder(data, options, {});

  options.threads = 2;
  options.checkpoint = folder / "checkpoint";
  const Model half = train_finder(data, options, [](const TrainingRun&) { return false; });
  CHECK(half.main().history.stop_reason == StopReason::interrupted);
  options.resume = true;
  CHECK(serialise(train_finder(data, options, {})) == serialise(straight_through));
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
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
