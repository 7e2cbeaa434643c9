#include <facedir/facedir.hpp>
#include <opencv2/imgproc.hpp>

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
