#pragma once

#include "support/canvas.hpp"
#include "support/core.hpp"
#include "support/simulated_user.hpp"

// The user of the steering tests, before a camera that is small enough to keep them quick.

namespace facedir::test {

inline const Recogniser& steering_recogniser() {
  static const Recogniser recogniser(*built_in_model("general"));
  return recogniser;
}

inline Puppet small_puppet() {
  return {steering_recogniser(), small_sample("straight", 5), 160, 160};
}

struct User : SimulatedUser {
  explicit User(const Words& bindings, ControlOptions options = {}, const VideoOptions& video = {})
      : SimulatedUser(steering_recogniser(), small_puppet(), std::move(options), bindings, video) {
    stay(0.7);
  }

  void glance(Angles turn, double seconds = 0.4) {
    turn_to(turn);
    stay(seconds);
    turn_to({});
    stay(0.4);
  }

  void nod() {
    swing(&Angles::pitch, 4, 14, 2);
    stay(1.2);
  }

  std::string done() { return std::exchange(input.log, ""); }
};

constexpr Angles kFarLeft{-45, 0, 0};
constexpr Angles kFarRight{45, 0, 0};
constexpr Angles kTiltedLeft{0, 0, 26};
constexpr Point kMiddle{959.5F, 539.5F};

}  // namespace facedir::test
