#include "live/events.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace facedir {
namespace {

constexpr double kTick = 1e-6;  // so that rounding in a frame's time never costs a frame

}  // namespace

std::string rest_class(const Model& model, const EventOptions& options) {
  const auto has = [&](const std::string& name) {
    return std::ranges::count(model.classes, name) > 0;
  };
  if (options.rest.empty()) return has("rest") ? "rest" : (has("straight") ? "straight" : "");
  if (!has(options.rest)) throw UsageError("the model has no class '{}'", options.rest);
  return options.rest;
}

Debouncer::Debouncer(const Model& model, const EventOptions& options, bool armed)
    : model_(model), options_(options), armed_(armed) {
  if (!(options.dwell >= 0 && options.hysteresis >= 0 && options.hysteresis < 1)) {
    throw UsageError("dwell cannot be negative, and hysteresis must be from 0 to below 1");
  }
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
    armed_ = armed_ || held_for >= std::min(options_.dwell, 0.15);
  } else if (held_for >= options_.dwell && !entered_ && (armed_ || options_.rest.empty())) {
    entered_ = {time, face->id, Event::Kind::enter, candidate_};
    events.push_back(*entered_);
  }
}

std::vector<Event> EventDetector::update(const std::vector<Detection>& faces, double time) {
  std::vector<Event> events;
  const auto is_lost = [&](const auto& entry) { return with_id(faces, entry.first) == nullptr; };
  for (auto& entry : debouncers_) {
    if (is_lost(entry)) entry.second.update(nullptr, time, events);
  }
  std::erase_if(debouncers_, is_lost);
  // A new id is surely a newcomer, and not somebody back after a loss, only if the crowd has grown.
  const bool has_grown = faces.size() > most_faces_;
  const int known_ids = last_id_;
  for (const Detection& face : faces) {
    const bool armed = has_grown && face.id > known_ids;
    debouncers_.try_emplace(face.id, model_, options_, armed)
        .first->second.update(&face, time, events);
    last_id_ = std::max(last_id_, face.id);
  }
  most_faces_ = std::max(most_faces_, faces.size());
  return events;
}

}  // namespace facedir
