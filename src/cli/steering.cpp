#include "cli/steering.hpp"

#include <csignal>

#include "modules/modules.hpp"

namespace facedir {

void Steering::declare(Options& options) {
  options.custom(
      "keys", "TRIGGER=ACTION,...",
      fmt::format("as in up=PageUp,nod=click. Triggers: a direction, hold-DIRECTION, {}, "
                  "{}. Actions: keys such as ctrl+l, {}",
                  fmt::join(names_of(Gesture{}), ", "), kDwellTrigger,
                  fmt::join(names_of(Action::Kind{}), ", ")),
      [this](const std::string& text) {
        for (const std::string& binding : split(text, ',')) {
          add_binding(control_.bindings, binding);
        }
      });
  options.value("key-mode", "MODE", control_.key_mode,
                "press once, or for as long as the head is turned");
  options.flag("pointer", control_.pointer, "move the pointer with the head");
  options.value("pointer-speed", "FACTOR", control_.pointer_speed,
                "at 2, half the turn reaches an edge", {0.25, 8});
  options.value("dwell-click", "SECONDS", dwell_click_,
                fmt::format("click when the pointer has rested this long; try {}", control_.dwell),
                {0.2, 60});
  options.value("input", "ROUTE", route_, "send keys and clicks by (default: uinput on Wayland)");
  options.value("udp", "HOST:PORT", udp_address_, "send poses to opentrack, usually at port 4242");
  options.custom("invert", "AXIS,...", "flip these of x, y, z, yaw, pitch, roll in what is sent",
                 [this](const std::string& text) {
                   for (const std::string& axis : split(text, ',')) {
                     signs_.at(static_cast<std::size_t>(named<PoseAxis>(axis))) = -1;
                   }
                 });
  options.value("fov", "DEGREES", field_of_view_,
                "the lens's diagonal field of view, for --udp (default: 60 along the long side)",
                {5, 170});
}

VideoOptions Steering::prepare(const Model& model, VideoOptions video) {
  if (dwell_click_) {
    control_.dwell = *dwell_click_;
    control_.bindings.try_emplace(kDwellTrigger, Action{Action::Kind::click, "click"});
  }
  video = control_.completed(std::move(video), model);
  if (!udp_address_.empty()) {
    if (model.kind != ModelKind::pose) throw UsageError("--udp needs angles, as general gives");
    sender_.emplace(udp_address_, signs_);
    video.tracker.is_thrifty = false;  // opentrack has filters of its own
  }
  return video;
}

void Steering::start(VideoPipeline& pipeline) {
  if (!works_desktop()) return;
  std::vector<std::string> chords;
  for (const auto& [trigger, action] : control_.bindings) {
    if (action.kind == Action::Kind::keys) chords.push_back(action.name);
  }
  const DesktopModule& desktop = desktop_module();
  const bool uses_uinput = route_ ? route_ == InputRoute::uinput : desktop.is_wayland();
  device_ = (uses_uinput ? desktop.open_uinput : desktop.open_xtest)(chords);
  controller_.emplace(control_, pipeline, *device_);
  std::signal(SIGTSTP, SIG_IGN);  // a suspended program could not release a key
}

void Steering::update(const VideoUpdate& update, Box frame) {
  if (controller_) controller_->update(update);
  const Head* head = update.user_head();
  if (sender_ && head != nullptr && !update.prompt && !status().is_paused) {
    sender_->send(*head, Lens(frame, field_of_view_));
  }
}

void Steering::stop() {
  controller_.reset();
  device_.reset();
}

}  // namespace facedir
