#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "live/bindings.hpp"
#include "live/head_motion.hpp"
#include "live/input_device.hpp"
#include "live/pointer.hpp"
#include "live/video_pipeline.hpp"

namespace facedir {

enum class KeyMode { tap, hold };
constexpr auto names_of(KeyMode /*tag*/) { return std::array{"tap", "hold"}; }

struct ControlOptions {
  Bindings bindings;
  KeyMode key_mode = KeyMode::tap;
  bool pointer = false;
  float pointer_speed = 1;  // divides the turn that reaches an edge
  double dwell = 0.6;       // seconds for which the pointer must rest to fire its trigger

  // `video`, with what these need of the pipeline. Throws UsageError if they make no sense.
  VideoOptions completed(VideoOptions video, const Model& model) const;
};

// What the user should be shown.
struct ControlStatus {
  bool is_paused = false;
  bool is_dragging = false;
  bool wants_quit = false;
  std::string fired;             // the trigger that is acting, or has just acted
  std::string awaited;           // the dwell or long hold that is being counted down
  float progress = 0;            // of that, from 0 to 1
  std::optional<Point> pointer;  // its place, from 0 to 1
};

// Works a keyboard and a mouse for the user of a pipeline.
class Controller {
 public:
  // Both must outlive the controller. Make the pipeline with `options.completed`.
  Controller(ControlOptions options, VideoPipeline& pipeline, InputDevice& device)
      : options_(std::move(options)), pipeline_(pipeline), device_(device) {}

  // Call it with each of the pipeline's updates.
  void update(const VideoUpdate& update);

  const ControlStatus& status() const { return status_; }

 private:
  // A trigger that has fired, and that the head has not yet let go of.
  struct Active {
    Action action;
    double due;  // when to scroll again, or to recentre at the latest
  };

  void follow(const Event& event, const VideoUpdate& update);
  void begin(const std::string& trigger, double since);
  void perform(const Action& action);
  void end(const std::string& trigger);
  void repeat();
  void let_go();
  void click_with(InputDevice::Button button);
  void move_pointer(const VideoUpdate& update);
  void show(const Pointer& pointer);
  Point reach() const;
  void count_down();
  const Action* action_for(const std::string& trigger) const;

  ControlOptions options_;
  VideoPipeline& pipeline_;
  InputDevice& device_;
  ControlStatus status_;

  double now_ = 0;
  double last_fired_ = 0;
  double last_seen_ = 0;
  std::map<std::string, Active> active_;
  std::optional<Event> entered_;  // with the pipeline's clock as its time
  bool has_held_ = false;         // that has become a long hold
  std::optional<GestureSpan> gesture_;

  HeadMotion motion_;
  Pointer pointer_;
  std::optional<Point> centre_;  // while the pointer is following the head
  double last_followed_ = 0;
  double held_until_ = 0;
};

}  // namespace facedir
