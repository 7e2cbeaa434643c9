#pragma once

#include <optional>
#include <string>

#include "cli/options.hpp"
#include "desktop/key_control.hpp"
#include "desktop/opentrack.hpp"
#include "live/video_pipeline.hpp"

namespace facedir {

// The options of `webcam` that act on the world outside, and what they do: keys and UDP.
class Steering {
 public:
  void declare(Options& options);
  void prepare(const Model& model, const EventOptions& events);

  bool is_wanted() const { return !bindings_.empty() || !udp_address_.empty(); }
  bool presses_keys() const { return keys_.has_value(); }
  std::string status() const;

  void update(const VideoUpdate& update, cv::Size frame);

 private:
  KeyBindings bindings_;
  KeyMode mode_ = KeyMode::tap;
  std::string udp_address_;
  PosePacket signs_{1, 1, 1, 1, 1, 1};
  std::optional<KeyControl> keys_;
  std::optional<OpentrackSender> sender_;
};

}  // namespace facedir
