#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace facedir {

// A timed walk through poses that needs no hands: for each, a moment to get there and then one to
// hold it.
class Prompts {
 public:
  struct Step {
    std::size_t pose = 0;
    bool is_holding = false;
    bool is_new = false;  // it differs from the step before
    double progress = 0;  // 0 to 1
    std::string text;
    std::optional<Direction> arrow;  // which way to turn, if the pose is a direction
  };

  // For recording a class, in seconds. Frames that are closer together would be near copies.
  static constexpr double kRecordingLead = 2;
  static constexpr double kRecordingHold = 4;
  static constexpr double kSpacing = 1.0 / 16;

  // Times are in seconds, and count from the first call of `at`.
  Prompts(std::vector<std::string> poses, double lead, double hold)
      : poses_(std::move(poses)), lead_(lead), hold_(hold) {}

  // Nothing once the walk is over.
  std::optional<Step> at(double time);

  // For recording: whether to keep a frame from this time. It is then counted as kept.
  bool keeps_frame(double time);

 private:
  std::vector<std::string> poses_;
  double lead_;
  double hold_;
  std::optional<double> start_;
  std::string last_text_;
  std::optional<double> last_kept_;
};

}  // namespace facedir
