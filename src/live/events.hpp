#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "face/detection.hpp"
#include "live/event.hpp"
#include "live/gestures.hpp"
#include "model/model.hpp"

namespace facedir {

constexpr auto names_of(Event::Kind /*tag*/) { return std::array{"enter", "leave", "gesture"}; }

inline std::string hold_name(const std::string& direction) { return "hold-" + direction; }

// The rest class of a model under these options; empty if it has none.
std::string rest_class(const Model& model, const EventOptions& options);

// Turns one person's answers, frame by frame, into clean events.
class Debouncer {
 public:
  // Unless it starts `armed`, the head must come to rest first, as it must after every loss.
  Debouncer(const Model& model, const EventOptions& options, bool armed);

  // `face` is null when it is lost.
  void update(const Detection* face, double time, std::vector<Event>& events);

  // Whether the head had come to rest by then, or has no rest to come to.
  bool had_rested(double time) const { return options_.rest.empty() || first_rest_ <= time; }

 private:
  bool is_displaced(const Detection& face, double time);

  const Model& model_;
  EventOptions options_;
  bool armed_;
  double first_rest_ = INFINITY;
  std::optional<Event> entered_;
  std::string candidate_;
  double candidate_since_ = 0;
  std::optional<double> doubted_since_;
};

// One person's events: directions, long holds, and gestures, which swallow the directions that they
// pass through.
class PersonEvents {
 public:
  PersonEvents(const Model& model, const EventOptions& options, bool armed)
      : debouncer_(model, options, armed), gestures_(options.gestures), hold_(options.hold) {}

  // `face` is null when it is lost, and `head` also for a model that finds no faces.
  void update(const Detection* face, const Head* head, double time, std::vector<Event>& events);

  const Debouncer& debouncer() const { return debouncer_; }
  const GestureDetector& gestures() const { return gestures_; }

 private:
  void report(Event event, std::vector<Event>& events);

  Debouncer debouncer_;
  GestureDetector gestures_;
  double hold_;
  std::vector<Event> waiting_;    // until it is known that they are no part of a gesture
  std::optional<Event> holding_;  // entered, and not yet a long hold
  double last_reported_ = -INFINITY;
};

// Events for everybody in view.
class EventDetector {
 public:
  // Throws UsageError for options that make no sense.
  EventDetector(const Model& model, EventOptions options);

  // With no faces, as when frames stall or the video ends, every direction is left. Gestures need
  // `heads`. An event that had to wait keeps its own time.
  std::vector<Event> update(const std::vector<Detection>& faces, double time,
                            const std::vector<Head>& heads = {});

  // Leaves every direction; these faces must then come to rest before they fire again.
  std::vector<Event> mute(const std::vector<Detection>& faces, double time);

  // Whether the face had come to rest before this event of the last update.
  bool follows_rest(const Event& event) const;

  std::vector<GestureSpan> gestures() const;

  // With the rest class filled in.
  const EventOptions& options() const { return options_; }

 private:
  void note_crowd(const std::vector<Detection>& faces);

  const Model& model_;
  EventOptions options_;
  std::map<int, PersonEvents> people_;
  int last_id_ = -1;
  std::size_t most_faces_ = 0;
};

}  // namespace facedir
