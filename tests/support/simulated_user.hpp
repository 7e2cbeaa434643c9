#pragma once

#include <functional>
#include <string>
#include <vector>

#include "live/controller.hpp"
#include "support/puppet.hpp"

namespace facedir::test {

// Notes what is done to a screen of 1920x1080 pixels.
struct NotedInput : InputDevice {
  std::string log;  // "+a -a +left -left scroll 0,1 "
  Point pointer{-1, -1};
  std::vector<Point> clicks;

  void set_keys(const std::string& chord, bool is_down) override;
  void set_button(Button button, bool is_down) override;
  void move_to(Point place) override { pointer = {1919 * place.x, 1079 * place.y}; }
  void scroll(int right, int down) override;
};

// A puppet before a camera of 30 frames a second, a pipeline and a controller.
class SimulatedUser {
 public:
  // Of the seconds since a movement began.
  using Movement = std::function<Angles(float seconds)>;

  // How a target is chased: by aimed movements with a look between them, or without a break.
  enum class Style { stepwise, continuous };

  // `bindings` are TRIGGER=ACTION.
  SimulatedUser(const Recogniser& recogniser, Puppet puppet, ControlOptions options,
                const std::vector<std::string>& bindings = {}, const VideoOptions& video = {});

  void frame(Angles turn, float mouth = 0);
  void move(double seconds, const Movement& movement);
  void turn_to(Angles turn, double seconds = 0.3);  // with the least jerk
  void stay(double seconds);

  // `count` swings of `size` degrees on one axis, from where the head is and back there.
  void swing(float Angles::*axis, int count, float size, float hertz);

  // Clicks on squares of 24 pixels anywhere on the screen, with a reaction time of 150 ms, an aim
  // that is a tenth off, and a head that sways. Only the first click counts, within 6 s.
  // Returns the hits, and adds the seconds from each target's appearance to its click to `times`.
  int chase(int targets, Style style, Random& random, std::vector<double>& times);

  double time() const { return frames_ / 30.0; }

  Puppet puppet;
  NotedInput input;
  VideoPipeline pipeline;
  Controller controller;
  std::vector<Event> events;  // the user's

 private:
  Angles turn_;
  int frames_ = 0;
};

}  // namespace facedir::test
