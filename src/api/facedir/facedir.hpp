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
#include "live/event.hpp"

// Which way is this face pointing? Bad input throws a std::runtime_error that names the cause.

#pragma GCC visibility push(default)

namespace facedir {

using Face = BasicFace<cv::Rect2f>;

// A loaded model. Any number of threads may use one at once, and copies share it.
class Detector {
 public:
  // `model` is "general", "classic", "classic-face" or a model file. `min_face` is the smallest
  // face to look for, as a share of a picture's long side; 0 means 1/48, and 1/24 in video.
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

struct VideoTrackerOptions {
  bool smooth = true;  // filter the angles that events go by; faces keep each frame's own
  EventOptions events;
};

// Follows faces through one video, with steady ids, at a fraction of the cost
// of detecting them in every frame. It is what `facedir webcam` runs. One thread at a time.
class VideoTracker {
 public:
  explicit VideoTracker(const Detector& detector);
  VideoTracker(const Detector& detector, const VideoTrackerOptions& options);
  VideoTracker(VideoTracker&& other) noexcept;
  VideoTracker& operator=(VideoTracker&& other) noexcept;
  ~VideoTracker();

  // `frame` is as for Detector::detect, and may change its size. `seconds` is its time; if that has
  // not risen, the frame counts as 1/30 s later. Throws if it is not a finite number.
  std::vector<Face> update(const cv::Mat& frame, double seconds);

  // For when frames stall or end: every direction is left, as `events` then tells.
  void update_without_frame(double seconds);

  // Who entered or left a direction, or made a gesture, in the latest update.
  const std::vector<Event>& events() const;

  // The id of the one person who steers: the largest face at the start, and later only a face in
  // their place, or one that moves while the first keeps as still as a portrait. None while they
  // are out of view.
  std::optional<int> user() const;

  // The events of that person alone, which start once they have come to rest. Act on these.
  const std::vector<Event>& user_events() const;

  // Takes the user's present pose as straight ahead. Returns false if there is no face with angles.
  bool recentre();

  // Learns the user's centre and range over the next 15 s of frames. Show them `prompt` until it is
  // empty. A direction that fails is tried again, and then left as it is without calibration.
  void calibrate();
  std::string prompt() const;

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
