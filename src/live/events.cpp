#include "live/events.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

namespace facedir {
namespace {

constexpr double kTick = 1e-6;  // so that rounding in a frame's time never costs a frame

}  // namespace

std::string rest_class(const Model& model, const EventOptions& options) {
  const auto has = [&](const std::string& name) {
    return std::ranges::count(model.classes, name) > 0;
  };
  if (options.rest.empty()) {
    const auto rest = std::ranges::find(model.classes, "rest", lower_case);
    return rest != model.classes.end() ? *rest : (has("straight") ? "straight" : "");
  }
  if (!has(options.rest)) throw UsageError("the model has no class '{}'", options.rest);
  return options.rest;
}

Debouncer::Debouncer(const Model& model, const EventOptions& options, bool armed)
    : model_(model), options_(options), armed_(armed) {
  options_.rest = rest_class(model, options);
}

// Leaving is quick whatever the dwell: a key should come up as the head comes back. Hovering on a
// boundary changes nothing, but a face that cannot be made out for long lets go too.
bool Debouncer::is_displaced(const Detection& face, double time) {
  const auto held = std::ranges::find(model_.classes, entered_->direction) - model_.classes.begin();
  const bool is_beaten = std::ranges::max(face.scores) - face.scores[held] > options_.hysteresis;
  if (!is_beaten && !face.is_obscure) {
    doubted_since_.reset();
    return false;
  }
  if (!doubted_since_) doubted_since_ = time;
  return time - *doubted_since_ + kTick >= (is_beaten ? std::min(options_.dwell, 0.05) : 0.5);
}

void Debouncer::update(const Detection* face, double time, std::vector<Event>& events) {
  if (entered_ && (face == nullptr || is_displaced(*face, time))) {
    events.push_back({time, entered_->face, Event::Kind::leave, entered_->direction});
    entered_.reset();
    doubted_since_.reset();
    if (face != nullptr && face->is_obscure) armed_ = false;
  }
  if (face == nullptr) armed_ = false;
  if (face == nullptr || !face->is_certain() || face->confidence < options_.hysteresis) {
    candidate_.clear();
    return;
  }
  if (face->direction != candidate_) {
    candidate_ = face->direction;
    candidate_since_ = time;
  }
  const double held_for = time - candidate_since_ + kTick;
  if (candidate_ == options_.rest) {
    if (held_for < std::min(options_.dwell, 0.15)) return;
    armed_ = true;
    first_rest_ = std::min(first_rest_, time);
  } else if (held_for >= options_.dwell && !entered_ && (armed_ || options_.rest.empty())) {
    entered_ = {time, face->id, Event::Kind::enter, candidate_};
    events.push_back(*entered_);
  }
}

void PersonEvents::update(const Detection* face, const Head* head, double time,
                          std::vector<Event>& events) {
  constexpr double kLongestWait = 2;  // seconds
  const bool was_waiting = !waiting_.empty();
  debouncer_.update(face, time, waiting_);
  if (!was_waiting && !waiting_.empty() && waiting_.front().kind == Event::Kind::leave) {
    report(waiting_.front(), events);  // a key must come up at once
    waiting_.erase(waiting_.begin());
  }
  const bool is_recognised = head != nullptr && gestures_.update(*head, time);
  if (gestures_.is_swinging()) {
    // All but a direction that the head is still in, and may stay in.
    waiting_.erase(waiting_.begin(), waiting_.end() - std::ssize(waiting_) % 2);
  } else if (head == nullptr || !gestures_.may_be_swinging() || is_recognised ||
             (!waiting_.empty() && time - waiting_.front().time > kLongestWait)) {
    for (const Event& event : std::exchange(waiting_, {})) report(event, events);
  }
  if (is_recognised) {
    report({time, head->id, Event::Kind::gesture, name_of(gestures_.current()->gesture)}, events);
  }
  if (hold_ > 0 && holding_ && time - holding_->time + kTick >= hold_) {
    report({time, holding_->face, Event::Kind::gesture, hold_name(holding_->direction)}, events);
    holding_.reset();
  }
}

void PersonEvents::report(Event event, std::vector<Event>& events) {
  event.time = last_reported_ = std::max(event.time, last_reported_);
  if (event.kind == Event::Kind::enter) holding_ = event;
  if (event.kind == Event::Kind::leave) holding_.reset();
  events.push_back(std::move(event));
}

EventDetector::EventDetector(const Model& model, EventOptions options)
    : model_(model), options_(std::move(options)) {
  if (!(options_.dwell >= 0 && options_.hold >= 0 && options_.hysteresis >= 0 &&
        options_.hysteresis < 1)) {
    throw UsageError("dwell and hold cannot be negative, and hysteresis must be from 0 to below 1");
  }
  if (!options_.gestures.empty() && model.kind != ModelKind::pose) {
    throw UsageError("gestures need angles, as general gives");
  }
  options_.rest = rest_class(model, options_);
}

std::vector<Event> EventDetector::update(const std::vector<Detection>& faces, double time,
                                         const std::vector<Head>& heads) {
  std::vector<Event> events;
  const auto is_lost = [&](const auto& entry) { return with_id(faces, entry.first) == nullptr; };
  for (auto& entry : people_) {
    if (is_lost(entry)) entry.second.update(nullptr, nullptr, time, events);
  }
  std::erase_if(people_, is_lost);
  // A new id is surely a newcomer, and not somebody back after a loss, only if the crowd has grown.
  for (const Detection& face : faces) {
    const bool armed = faces.size() > most_faces_ && face.id > last_id_;
    people_.try_emplace(face.id, model_, options_, armed)
        .first->second.update(&face, with_id(heads, face.id), time, events);
  }
  note_crowd(faces);
  return events;
}

std::vector<Event> EventDetector::mute(const std::vector<Detection>& faces, double time) {
  note_crowd(faces);
  return update({}, time);
}

void EventDetector::note_crowd(const std::vector<Detection>& faces) {
  for (const Detection& face : faces) last_id_ = std::max(last_id_, face.id);
  most_faces_ = std::max(most_faces_, faces.size());
}

bool EventDetector::follows_rest(const Event& event) const {
  const auto person = people_.find(event.face);
  return person != people_.end() && person->second.debouncer().had_rested(event.time);
}

std::vector<GestureSpan> EventDetector::gestures() const {
  std::vector<GestureSpan> spans;
  for (const auto& [id, person] : people_) {
    if (const auto& span = person.gestures().current()) spans.push_back(*span);
  }
  return spans;
}

}  // namespace facedir
