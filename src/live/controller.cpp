#include "live/controller.hpp"

#include <algorithm>
#include <utility>

#include "base/names.hpp"

namespace facedir {

VideoOptions ControlOptions::completed(VideoOptions video, const Model& model) const {
  video.events = events_for(bindings, model, video.events);
  video.tracker.is_thrifty = pointer || !bindings.empty();  // steering goes on for hours
  if (!pointer) {
    if (bindings.contains(kDwellTrigger) && std::ranges::count(model.classes, kDwellTrigger) == 0) {
      throw UsageError("a dwell click needs --pointer");
    }
    return video;
  }
  if (const auto found = bindings.find(kDwellTrigger);
      found != bindings.end() && found->second.kind == Action::Kind::pause) {
    throw UsageError("a dwell cannot pause, since a paused pointer could never resume");
  }
  if (model.kind != ModelKind::pose) throw UsageError("the pointer needs angles, as general gives");
  if (!(pointer_speed > 0 && dwell > 0)) throw UsageError("speed and dwell must be above 0");
  video.tracker.flow = true;
  video.centres_on_user = !video.tracker.calibration;
  return video;
}

void Controller::update(const VideoUpdate& update) {
  constexpr double kBlink = 0.3;  // seconds out of view that a drag outlasts
  if (update.is_repeat) return;
  now_ = update.clock;
  if (update.user_id) last_seen_ = now_;
  if (gesture_ && update.user_gesture() == nullptr)
    end(name_of(std::exchange(gesture_, {})->gesture));
  if (options_.pointer) move_pointer(update);
  for (const Event& event : update.user_events) follow(event, update);
  if (update.phase != VideoPhase::steering || now_ - last_seen_ > kBlink) let_go();
  repeat();
  count_down();
  if (!active_.empty()) last_fired_ = now_;
  if (now_ - last_fired_ > 0.5) status_.fired.clear();
}

// A direction that also has a long hold fires when it is left sooner.
void Controller::follow(const Event& event, const VideoUpdate& update) {
  const std::string& name = event.direction;
  const double time = now_ - (update.seconds - event.time);
  const bool has_hold = options_.bindings.contains(hold_name(name));
  if (event.kind == Event::Kind::enter) {
    entered_ = {time, event.face, event.kind, name};
    has_held_ = false;
    if (!has_hold) begin(name, time);
  } else if (event.kind == Event::Kind::leave) {
    const bool is_deliberate = update.user_id == event.face && update.phase == VideoPhase::steering;
    if (has_hold && !has_held_ && is_deliberate) begin(name, entered_.value().time);
    end(name);
    end(hold_name(name));
    entered_.reset();
  } else if (entered_ && name == hold_name(entered_->direction)) {
    has_held_ = true;
    begin(name, entered_->time);
  } else if (const GestureSpan* span = update.user_gesture(); span && action_for(name)) {
    if (gesture_) end(name_of(gesture_->gesture));
    gesture_ = *span;
    begin(name, now_ - (update.seconds - span->start));
  }
}

// Null if it has none, or none while paused.
const Action* Controller::action_for(const std::string& trigger) const {
  const auto found = options_.bindings.find(trigger);
  if (found == options_.bindings.end()) return nullptr;
  return !status_.is_paused || found->second.kind == Action::Kind::pause ? &found->second : nullptr;
}

// The head's movement toward this trigger began about `since`.
void Controller::begin(const std::string& trigger, double since) {
  constexpr double kFirstRepeat = 0.35;  // seconds
  constexpr double kLongestStay = 3;  // for a head that is stuck in a direction by a wrong centre
  const Action* action = action_for(trigger);
  if (action == nullptr) return;
  // The movement has carried the pointer off what the user meant.
  if (centre_ && trigger != kDwellTrigger && (gesture_ || action->uses_button())) {
    Pointer meant = pointer_;
    meant.rewind(since, gesture_ ? 0.7 : 2);
    show(meant);
    if (gesture_) pointer_ = meant;  // a head that is still turned aside takes it on again
  }
  perform(*action);
  status_.fired = trigger;
  last_fired_ = now_;
  const bool repeats = action->scrolls() && !(gesture_ && gesture_->gesture <= Gesture::shake);
  const double wait = action->kind == Action::Kind::recentre ? kLongestStay
                      : repeats                              ? kFirstRepeat
                                                             : INFINITY;
  active_[trigger] = {*action, now_ + wait};
}

void Controller::perform(const Action& action) {
  using Button = InputDevice::Button;
  using enum Action::Kind;
  switch (action.kind) {
    case keys:
      device_.set_keys(action.name, true);
      if (options_.key_mode == KeyMode::tap) device_.set_keys(action.name, false);
      return;
    case double_click:
      if (!status_.is_dragging) click_with(Button::left);
      return click_with(Button::left);
    case click:
      return click_with(Button::left);
    case middle_click:
      return click_with(Button::middle);
    case right_click:
      return click_with(Button::right);
    case drag:
      status_.is_dragging = !status_.is_dragging;
      return device_.set_button(Button::left, status_.is_dragging);
    case scroll_left:
    case scroll_right:
      return device_.scroll(action.kind == scroll_right ? 1 : -1, 0);
    case scroll_up:
    case scroll_down:
      return device_.scroll(0, action.kind == scroll_down ? 1 : -1);
    case pause:
      status_.is_paused = !status_.is_paused;
      return let_go();
    case recentre:  // once the head is back
      return;
    case calibrate:
      return pipeline_.start_calibration();
    case quit:
      status_.wants_quit = true;
  }
}

// Any click drops what is being dragged, and does no more.
void Controller::click_with(InputDevice::Button button) {
  if (std::exchange(status_.is_dragging, false)) {
    return device_.set_button(InputDevice::Button::left, false);
  }
  device_.set_button(button, true);
  device_.set_button(button, false);
}

void Controller::end(const std::string& trigger) {
  const auto ended = active_.extract(trigger);
  if (ended.empty()) return;
  const Action& action = ended.mapped().action;
  if (action.kind == Action::Kind::keys && options_.key_mode == KeyMode::hold) {
    device_.set_keys(action.name, false);
  }
  if (action.kind == Action::Kind::recentre) pipeline_.recentre_when_steady();
}

void Controller::repeat() {
  constexpr double kRepeat = 0.12;  // seconds
  for (auto& [trigger, active] : active_) {
    if (now_ < active.due) continue;
    if (active.action.kind == Action::Kind::recentre) return end(std::string(trigger));
    perform(active.action);
    active.due = std::max(active.due + kRepeat, now_);
  }
}

void Controller::let_go() {
  while (!active_.empty()) end(std::string(active_.begin()->first));
  if (status_.is_dragging) click_with(InputDevice::Button::left);
}

void Controller::move_pointer(const VideoUpdate& update) {
  const Head* head = update.user_head();
  if (status_.is_paused || update.phase != VideoPhase::steering || update.has_new_centre ||
      now_ - last_followed_ > 0.3) {
    centre_.reset();
  }
  if (head == nullptr || status_.is_paused || update.phase != VideoPhase::steering) return;
  last_followed_ = now_;
  if (!centre_) {
    centre_ = aim_of(to_rotation(pipeline_.calibration().value_or(Calibration{}).centre));
    // A centre that was just taken is a mean, and better than this one frame.
    const Point turn = aim_of(head->pose) - *centre_;
    const Point start = update.has_new_centre && turn.length() < 2 ? Point{} : turn;
    motion_.start_at(start, *centre_);
    pointer_.start_at(start, reach(), now_);
  }
  if (gesture_) held_until_ = now_ + 0.3;  // a tilt ends before the head is quite upright
  const bool is_held = now_ < held_until_;
  if (is_held)
    motion_.start_at(aim_of(head->pose) - *centre_, *centre_);  // a tilt misleads the flow
  pointer_.update(motion_.update(*head, now_), now_, is_held);
  if (entered_ && options_.bindings.contains(entered_->direction)) pointer_.spend_dwell();
  show(pointer_);
}

// A pointer that is still is left alone, so that a helper can use the mouse.
void Controller::show(const Pointer& pointer) {
  const Point place = pointer.place();
  if (std::exchange(status_.pointer, place) != place) device_.move_to(place);
}

// Within the user's range, and short of where a bound direction starts.
Point Controller::reach() const {
  const bool binds_directions = std::ranges::any_of(names_of(Direction{}), [&](const char* name) {
    return options_.bindings.contains(name) || options_.bindings.contains(hold_name(name));
  });
  Point reach = Pointer::kUsualReach;
  const auto range = pipeline_.calibration().value_or(Calibration{}).range;
  for (std::size_t index = 0; index < range.size(); ++index) {
    float Point::*axis = index < 2 ? &Point::x : &Point::y;
    if (!range.at(index)) continue;
    const float extreme = std::abs((*range.at(index)).*axis);
    reach.*axis = std::min(reach.*axis, extreme * (binds_directions ? 0.48F : 0.8F));
  }
  return reach / options_.pointer_speed;
}

void Controller::count_down() {
  status_.awaited.clear();
  status_.progress = 0;
  if (entered_ && !has_held_ && action_for(hold_name(entered_->direction)) != nullptr) {
    status_.awaited = hold_name(entered_->direction);
    status_.progress = static_cast<float>((now_ - entered_->time) / pipeline_.event_options().hold);
  } else if (centre_ && pointer_.dwell() > 0 && action_for(kDwellTrigger) != nullptr) {
    status_.awaited = kDwellTrigger;
    status_.progress = static_cast<float>(pointer_.dwell() / options_.dwell);
    if (status_.progress < 1) return;
    pointer_.spend_dwell();
    begin(kDwellTrigger, now_);
    end(kDwellTrigger);
  }
}

}  // namespace facedir
