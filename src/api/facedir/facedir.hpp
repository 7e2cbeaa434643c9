#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "face/face.hpp"

// Which way is this face pointing? Bad input throws a std::runtime_error that names the cause.

#pragma GCC visibility push(default)

namespace facedir {

using Face = BasicFace<cv::Rect2f>;

// A loaded model. Any number of threads may use one at once, and copies share it.
class Detector {
 public:
  // `model` is "general", "classic" or a model file. `min_face` is the smallest face to look for,
  // as a share of a picture's long side; 0 means 1/24.
  explicit Detector(const std::string& model = "general", float min_face = 0);

  // The names that go with Face::scores.
  const std::vector<std::string>& classes() const;

  // The faces of a grey, BGR or BGRA picture, largest first. Floats must run from 0 to 1.
  std::vector<Face> detect(const cv::Mat& picture) const;

  // Likewise for a file, which is read as `facedir classify` reads it.
  std::vector<Face> detect_file(const std::filesystem::path& picture) const;

 private:
  friend class VideoTracker;
  struct [[gnu::visibility("hidden")]] State;
  std::shared_ptr<State> state_;
};

// Follows faces through one video, with steady ids and smoothed angles, at a fraction of the cost
// of detecting them in every frame. One thread at a time.
class VideoTracker {
 public:
  explicit VideoTracker(const Detector& detector);
  VideoTracker(VideoTracker&& other) noexcept;
  VideoTracker& operator=(VideoTracker&& other) noexcept;
  ~VideoTracker();

  // `seconds` is the frame's time.
  std::vector<Face> update(const cv::Mat& frame, double seconds);

 private:
  struct [[gnu::visibility("hidden")]] State;
  std::unique_ptr<State> state_;
};

// As the options of `facedir train`; what is left empty takes the same defaults.
struct TrainOptions {
  std::filesystem::path validation;
  std::string recipe;  // "default" or "book"
  std::string learner = "backprop";
  std::string input;  // "frame" or "face"
  std::optional<std::vector<int>> hidden;
  std::optional<int> epochs;
  std::optional<int> patience;
  std::uint64_t seed = 1;
  // Called after each epoch. Return false to stop and keep the best weights so far.
  std::function<bool(int epoch, double training_error)> on_epoch;
};

struct TrainSummary {
  std::vector<std::string> classes;
  std::string stop_reason;  // "epochs", "patience", "training-error" or "interrupted"
  int epochs_run = 0;
  int best_epoch = 0;
  std::optional<double> validation_accuracy;  // 0 to 1
  std::optional<double> test_accuracy;        // if `data` was divided
};

// Trains a 960-input network on `data` (a CMU tree, a list, class folders or a table), and saves
// it.
TrainSummary train_model(const std::filesystem::path& data, const std::filesystem::path& output,
                         const TrainOptions& options = {});

}  // namespace facedir

#pragma GCC visibility pop
