#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "live/prompts.hpp"
#include "live/tracker.hpp"

namespace facedir {

// The calibration options of `webcam`, and the prompts that learn one.
class Calibrator {
 public:
  void declare(Options& options);

  // Gives the tracker the saved or stated calibration for this source, and starts the prompts if
  // they were asked for.
  void prepare(const std::string& source, const Model& model, Tracker& tracker);

  void start();
  bool is_running() const { return prompts_.has_value(); }

  // One frame's part of the prompts; nothing once they are over. `face` may be null.
  std::optional<Prompts::Step> advance(Tracker& tracker, const Detection* face, double time);

  // Takes the face's present pose as the centre, for this run.
  static void recentre(Tracker& tracker, const Detection& face);

 private:
  bool is_asked_ = false;
  bool ignores_saved_ = false;
  Path file_;
  std::optional<Angles> centre_;
  std::optional<Prompts> prompts_;
  std::array<std::vector<Rotation>, 5> held_;  // by Direction
};

}  // namespace facedir
