#include <facedir/facedir.hpp>
#include <opencv2/imgproc.hpp>

#include "support/puppet.hpp"
#include "support/support.hpp"
#include "system/parallel.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("threads");

TEST_CASE("one detector serves many threads, with any kind of picture") {
  const Detector detector;
  const cv::Mat grey = sample("left");
  std::vector<cv::Mat> forms(4, grey);
  cv::cvtColor(grey, forms[1], cv::COLOR_GRAY2BGR);
  cv::cvtColor(grey, forms[2], cv::COLOR_GRAY2BGRA);
  grey.convertTo(forms[3], CV_32F, 1 / 255.0);
  const Face expected = detector.detect_file(sample_path("left")).at(0);
  CHECK(expected.direction == "left");
  std::vector<Face> answers(8);
  parallel_for(
      8, 4, [&](std::size_t index) { answers[index] = detector.detect(forms[index % 4]).at(0); });
  for (const Face& face : answers) CHECK(face.scores == expected.scores);
  CHECK_THROWS_AS(detector.detect({}), std::runtime_error);
}

TEST_CASE("a tracker outlives its detector, and takes colour as it takes grey") {
  VideoTracker grey_tracker{Detector()};
  VideoTracker colour_tracker{Detector()};
  int frame = 0;
  for (const cv::Mat& grey : act_out({{"straight", 2}, {"right", 3}})) {
    cv::Mat colour;
    cv::cvtColor(grey, colour, cv::COLOR_GRAY2BGR);
    const Face face = grey_tracker.update(grey, frame / 25.0).at(0);
    CHECK(face.id == 0);
    CHECK(colour_tracker.update(colour, frame++ / 25.0).at(0).scores == face.scores);
  }
}

TEST_CASE("any depth gives the same face, and any other matrix a clear error") {
  const Detector detector;
  VideoTracker tracker(detector);
  const cv::Mat grey = sample("left");
  for (const auto& [depth, white] :
       {std::pair{CV_16F, 1}, {CV_64F, 1}, {CV_16U, 65535}, {CV_32S, 255}}) {
    cv::Mat deep;
    grey.convertTo(deep, depth, white / 255.0);
    for (const std::vector<Face>& faces : {detector.detect(deep), tracker.update(deep, 0)}) {
      REQUIRE(faces.size() == 1);
      CHECK(faces[0].direction == "left");
    }
  }
  for (const cv::Mat& odd :
       {cv::Mat(), cv::Mat(0, 5, CV_32F), cv::Mat(cv::Mat::zeros(9, 9, CV_8UC2)),
        cv::Mat(cv::Mat::zeros(9, 9, CV_8UC(7))),
        cv::Mat(std::vector{4, 4, 4}, CV_8U, cv::Scalar(0)),
        cv::Mat(9, 9, CV_32F, cv::Scalar(200))}) {
    CHECK_THROWS_AS(detector.detect(odd), std::runtime_error);
    CHECK_THROWS_AS(tracker.update(odd, 1), std::runtime_error);
  }
  CHECK(detector.detect(cv::Mat(90, 90, CV_32F, cv::Scalar(NAN))).empty());
  CHECK_THROWS_AS(tracker.update(grey, NAN), std::runtime_error);
  CHECK_THROWS_AS(VideoTracker(detector, {.events = {.dwell = NAN}}), std::runtime_error);
  CHECK(tracker.update(grey, 1).at(0).id == 0);
}

TEST_CASE("the library's tracker gives events, the user and recentring") {
  VideoTracker tracker(Detector(), {.events = {.dwell = 0.1}});
  CHECK(!tracker.recentre());
  std::string log;
  int frame = 0;
  const std::vector<cv::Mat> frames = act_out({{"straight", 5}, {"left", 5}});
  for (const cv::Mat& picture : frames) {
    tracker.update(picture, frame++ / 10.0);
    for (const Event& event : tracker.user_events())
      log += fmt::format("{} {};", event.time, event.direction);
  }
  CHECK(log == "0.6 left;");
  CHECK(tracker.user() == 0);
  CHECK(tracker.recentre());
  CHECK(tracker.update(frames.back(), 1).at(0).direction == "straight");
  tracker.update_without_frame(1.1);
  CHECK(tracker.events().at(0).kind == Event::Kind::leave);
  tracker.calibrate();
  tracker.update(frames.back(), 1.2);
  CHECK_HAS(tracker.prompt(), "1/5");
}

TEST_CASE("the library's tracker gives gestures if they are asked for") {
  const Recogniser recogniser(*built_in_model("general"));
  Puppet puppet(recogniser, view_of(sample("straight", 5)), 160, 160);
  VideoTracker plain{Detector()};
  VideoTracker watching(Detector(), {.events = {.gestures = all_gestures()}});
  std::string log;
  for (int frame = 0; frame < 40; ++frame) {
    const cv::Mat picture =
        grey_mat(puppet.show({9 * std::sin(24 * kDegree * static_cast<float>(frame))}));
    plain.update(picture, frame / 30.0);
    CHECK(plain.events().empty());
    watching.update(picture, frame / 30.0);
    for (const Event& event : watching.user_events()) log += event.direction;
  }
  CHECK(log == "shake");
}

TEST_CASE("the library trains a model that it can then load") {
  const TempFolder folder;
  const TrainSummary summary = train_model(
      samples_folder(), folder / "m.model",
      {.recipe = "book", .on_epoch = [](int epoch, double /*error*/) { return epoch < 60; }});
  CHECK(summary.epochs_run == 60);
  CHECK(summary.stop_reason == "interrupted");
  CHECK(summary.test_accuracy >= 0.75);
  CHECK(Detector(folder / "m.model").classes() == summary.classes);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
