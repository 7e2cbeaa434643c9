#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("video");

TEST_CASE("every frame gets a row with its true time, the last ones too") {
  const TempFolder folder;
  const std::string even =
      write_clip(folder / "even.mp4", act_out({{"straight", 6}, {"", 6}, {"left", 8}}));
  const std::string uneven =
      remade(even, "-vf 'setpts=N*N/25/TB' -fps_mode vfr -use_editlist 0", folder / "uneven.mp4");
  const Finished run = classify_video(even, {uneven});
  const auto rows = run.rows();
  REQUIRE(rows.size() == 40);
  for (int frame = 0; frame < 20; ++frame) {
    CHECK(rows[frame]["frame"] == frame);
    CHECK(rows[frame]["time"].get<double>() == doctest::Approx(frame / 25.0));
    CHECK(rows[20 + frame]["time"].get<double>() == doctest::Approx(frame * frame / 25.0));
    CHECK(rows[frame]["status"] == (frame >= 6 && frame < 12 ? "no_face" : "ok"));
  }
  CHECK_HAS(run.err,
            "     0      0.32      0.00      0.00      0.00      0.24      0.00      0.24\n");
  CHECK(classify_video(even, {"--every", "7"}).rows().at(2)["frame"] == 14);
}

TEST_CASE("a cut-off video keeps its rows and ends in an error, while whole ones do not") {
  const TempFolder folder;
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"left", 10}, {"up", 10}}));
  for (const auto& [name, options] : {std::pair{"a.mp4", "-g 1 -movflags faststart"},
                                      {"a.mkv", "-g 1"},
                                      {"a.avi", "-c:v mjpeg"}}) {
    const std::string bytes = contents(remade(clip, options, folder / name));
    CHECK(classify_video(folder / name).status == 0);
    const Finished cut = classify_video(folder.write(name, bytes.substr(0, bytes.size() * 3 / 4)));
    CHECK(cut.status == 1);
    CHECK(cut.rows().front()["direction"] == "left");
    CHECK_HAS(cut.rows().back()["message"], "cut off");
  }
  for (const char* name : {"uncounted.h264", "uncounted.mjpeg"}) {  // their frame count is nonsense
    const Finished run = classify_video(remade(clip, "", folder / name));
    CHECK(run.status == 0);
    CHECK(run.rows().size() == 20);
    CHECK(run.rows().back()["time"].get<double>() == doctest::Approx(0.76));
  }
}

TEST_CASE("an annotated video has every frame") {
  const TempFolder folder;
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"left", 8}}));
  CHECK(classify_video(clip, {"--annotate", folder / "out"}).status == 0);
  CHECK(classify_video(folder / "out").rows().size() == 8);
  CHECK(facedir({"webcam", clip, "--record", clip}).status == 1);
}

TEST_CASE("given angles recentre a file, and an unfinished calibration saves nothing") {
  const TempFolder folder;
  const std::vector<cv::Mat> frames =
      act_out({{"up", 12}, {"left", 12}, {"right", 12}, {"straight", 24}});
  const Words command{"webcam", write_clip(folder / "clip.mp4", frames, 4), "--format", "jsonl"};
  Words recentred = command;
  const auto plain = facedir(command).rows();
  recentred.push_back("--centre=" + plain[5]["yaw"].dump() + "," + plain[5]["pitch"].dump());
  const auto rows = facedir(recentred).rows();
  CHECK(rows[5]["direction"] == "straight");
  CHECK(rows[50]["direction"] == "down");

  Words calibrating = command;
  calibrating.emplace_back("--calibrate");
  const Finished failed = facedir(calibrating, {"XDG_CONFIG_HOME=" + folder.path().string()});
  CHECK_HAS(failed.err, "2/5  Hold: turn left");
  CHECK_HAS(failed.err, "stopped before the calibration was complete");
  CHECK(is_empty(Path(folder / "facedir")));
}

TEST_CASE("collect, train and webcam make a personal model, and overwrite nothing") {
  const TempFolder folder;
  std::vector<cv::Mat> frames;
  for (const char* direction : {"straight", "left", "up"}) {
    for (int number = 1; number <= 10; ++number) {
      frames.push_back(empty_room({240, 180}));
      paste_head(frames.back(), sample(direction, number), {120, 90}, 1.4F);
    }
  }
  const std::string clip = write_clip(folder / "clip.mp4", frames, 10);
  const Words command{"collect",        folder / "me", "--source", clip,        "--classes",
                      "rest,door,lamp", "--pause",     "0.2",      "--seconds", "0.8"};
  CHECK_HAS(facedir(command).out, "door: 8 pictures");
  const Finished trained =
      facedir({"train", folder / "me", "--epochs", "150", "--output", folder / "m"});
  CHECK_HAS(trained.err, "split by time");
  CHECK(facedir(command).status == 0);
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder / "me/door")) == 16);
  CHECK(facedir({"webcam", clip, "--model", folder / "m", "--events", "--format", "csv"}).out ==
        "time,face,event,direction\n1.2000,0,enter,door\n2.1000,0,leave,door\n2.2000,0,enter,"
        "lamp\n3.0000,0,leave,lamp\n");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
