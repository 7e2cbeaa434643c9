#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/options.hpp"
#include "desktop/opentrack.hpp"
#include "live/controller.hpp"

namespace facedir {

enum class InputRoute { x11, uinput };
constexpr auto names_of(InputRoute /*tag*/) { return std::array{"x11", "uinput"}; }

// The options of `webcam` that act on the world outside, and what they do: keys, pointer and UDP.
class Steering {
 public:
  void declare(Options& options);

  // `video`, with what steering needs. Call it once, before the others. Throws UsageError.
  VideoOptions prepare(const Model& model, VideoOptions video);

  // Opens the devices. `pipeline` must outlive this.
  void start(VideoPipeline& pipeline);

  bool works_desktop() const { return !control_.bindings.empty() || control_.pointer; }
  bool is_wanted() const { return works_desktop() || !udp_address_.empty(); }
  const ControlOptions& options() const { return control_; }
  ControlStatus status() const { return controller_ ? controller_->status() : ControlStatus{}; }

  void update(const VideoUpdate& update, Box frame);

  // Releases every key and button.
  void stop();

 private:
  ControlOptions control_;
  std::optional<double> dwell_click_;
  std::optional<InputRoute> route_;
  std::string udp_address_;
  PosePacket signs_{1, 1, 1, 1, 1, 1};
  std::optional<float> field_of_view_;

  std::unique_ptr<InputDevice> device_;
  std::optional<Controller> controller_;
  std::optional<OpentrackSender> sender_;
};

}  // namespace facedir
