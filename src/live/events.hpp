#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "face/detection.hpp"
#include "live/event.hpp"
#include "model/model.hpp"

namespace facedir {

constexpr auto names_of(Event::Kind /*tag*/) { return std::array{"enter", "leave"}; }

// The rest class of a model under these options; empty if it has none.
std::string rest_class(const Model& model, const EventOptions& options);

// Turns one person's answers, frame by frame, into clean events.
class Debouncer {
 public:
  // Unless it starts `armed`, the head must come to rest first, as it must after every loss.
  Debouncer(const Model& model, const EventOptions& options, bool armed);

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
  std::map<int, Debouncer> debouncers_;
  int last_id_ = -1;
  std::size_t most_faces_ = 0;
};

}  // namespace facedir
