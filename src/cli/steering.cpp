#include "cli/steering.hpp"

#include <algorithm>
#include <csignal>

namespace facedir {

void Steering::declare(Options& options) {
  options.custom("keys", "CLASS=KEY,...", "press X11 keys, as in left=Left,up=Control_L+Tab",
                 [this](const std::string& text) {
                   for (const std::string& binding : split(text, ',')) {
                     const std::vector<std::string> sides = split(binding, '=');
                     if (sides.size() != 2) throw Error("'{}' is not CLASS=KEY", binding);
                     bindings_[sides[0]] = split(sides[1], '+');
                   }
                 });
  options.value("key-mode", "MODE", mode_, "press once, or for as long as the head is turned");
  options.value("udp", "HOST:PORT", udp_address_, "send poses to opentrack, usually at port 4242");
  options.custom("invert", "AXIS,...", "flip these of x, y, z, yaw, pitch, roll in what is sent",
                 [this](const std::string& text) {
                   for (const std::string& axis : split(text, ',')) {
                     signs_.at(static_cast<std::size_t>(named<PoseAxis>(axis))) = -1;
                   }
                 });
}

void Steering::prepare(const Model& model, const EventOptions& events) {
  for (const auto& [direction, keys] : bindings_) {
    if (direction == rest_class(model, events)) {
      throw UsageError("--keys: '{}' is the rest class, which fires nothing", direction);
    }
    if (std::ranges::count(model.classes, direction) == 0) {
      throw UsageError("--keys: the model has no class '{}'; it has {}", direction,
                       fmt::join(model.classes, ", "));
    }
  }
  if (!udp_address_.empty()) {
    if (model.kind != ModelKind::pose) throw UsageError("--udp needs angles, as general gives");
    sender_.emplace(udp_address_, signs_);
  }
  if (bindings_.empty()) return;
  keys_.emplace(bindings_, mode_);
  std::signal(SIGTSTP, SIG_IGN);  // a suspended program could not release a key
}

std::string Steering::status() const {
  return keys_ && !keys_->active().empty() ? "key: " + keys_->active() : "";
}

void Steering::update(const VideoUpdate& update, cv::Size frame) {
  if (keys_) keys_->update(update.user_events);
  if (sender_ && update.user() != nullptr && !update.prompt) sender_->send(*update.user(), frame);
}

}  // namespace facedir
