#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "face/detection.hpp"
#include "model/model.hpp"

namespace facedir {

struct Event {
  enum class Kind { enter, leave };

  double time = 0;
  int face = 0;
  Kind kind = Kind::enter;
  std::string direction;
};
constexpr auto names_of(Event::Kind /*tag*/) { return std::array{"enter", "leave"}; }

struct EventOptions {
  double dwell = 0.15;       // seconds for which a direction must hold before it is entered
  float hysteresis = 0.35F;  // the lead in score that it takes to enter, or to be displaced
  std::string rest;          // the class that fires nothing; by default "rest" or "straight"
};

// The rest class of a model under these options; empty if it has none.
std::string rest_class(const Model& model, const EventOptions& options);

// Turns one person's answers, frame by frame, into clean switches.
class Switch {
 public:
  // Unless it starts `armed`, the head must come to rest first, as it must after every loss.
  Switch(const Model& model, const EventOptions& options, bool armed);

  // `face` is null when it is lost.
  void update(const Detection* face, double time, std::vector<Event>& events);

 private:
  bool is_displaced(const Detection& face, double time);

  const Model& model_;
  EventOptions options_;
  bool armed_;
  std::optional<Event> entered_;
  std::string candidate_;
  double candidate_since_ = 0;
  std::optional<double> doubted_since_;
};

// Events for everybody in view.
class EventDetector {
 public:
  EventDetector(const Model& model, EventOptions options)
      : model_(model), options_(std::move(options)) {}

  // With no faces, as when frames stall or the video ends, every direction is left.
  std::vector<Event> update(const std::vector<Detection>& faces, double time);

 private:
  const Model& model_;
  EventOptions options_;
  std::map<int, Switch> switches_;
  int last_id_ = -1;
  std::size_t most_faces_ = 0;
};

// Picks the one person who is in control, and stays with them.
class Driver {
 public:
  // Null while they are out of view.
  const Detection* pick(const std::vector<Detection>& faces, double time);

 private:
  std::optional<Detection> last_;
  double last_seen_ = 0;
  std::vector<int> bystanders_;  // ids that were in view beside the driver
};

}  // namespace facedir
