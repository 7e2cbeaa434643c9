#include "support/small_user.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("steering");

TEST_CASE("the pointer starts in the middle, and noise and speech leave it there") {
  User user({"dwell=click"}, {.pointer = true});
  for (int frame = 0; frame < 180; ++frame) {
    const auto now = static_cast<float>(frame);
    user.frame({}, frame < 90 ? 0 : std::abs(std::sin(0.37F * now) * std::sin(0.11F * now)));
    REQUIRE((user.input.pointer - kMiddle).length() <= (frame < 90 ? 2 : 15));
  }
  CHECK(user.done() == "");
  user.frame({2, -2});
  CHECK(user.input.pointer.x > kMiddle.x + 20);  // in that very frame
  CHECK(user.input.pointer.y > kMiddle.y + 20);
}

TEST_CASE("a resting head spares the network, but never for long, and no turn is missed") {
  Puppet head = small_puppet();
  head.noise = 1;
  Tracker plain(steering_recogniser());
  Tracker thrifty(steering_recogniser(), {.is_thrifty = true});
  Rotation last = Rotation::Zero();
  int repeats = 0;
  int run = 0;
  for (int frame = 0; frame < 90; ++frame) {
    const bool is_turning = frame >= 60;
    const ImageView view = head.show({is_turning ? 1.5F * static_cast<float>(frame - 59) : 0});
    plain.update(view, frame / 30.0);
    thrifty.update(view, frame / 30.0);
    const Rotation pose = thrifty.heads().at(0).pose;
    CHECK(degrees_between(pose, plain.heads().at(0).pose) < 3);
    run = std::exchange(last, pose) == pose ? run + 1 : 0;
    CHECK(run <= (is_turning ? 0 : 3));
    repeats += static_cast<int>(run > 0);
  }
  CHECK(repeats > 30);
}

// Pose and flow both tell the truth.
struct IdealPointer {
  HeadMotion motion;
  Pointer pointer;
  Point turn;
  double time = 0;

  IdealPointer() { pointer.start_at({}, Pointer::kUsualReach, 0); }

  Point turn_to(Point goal, int frames, float flow_scale = 1) {
    const Point step = (goal - turn) / static_cast<float>(frames);
    for (int frame = -1; frame < frames; ++frame) {
      const Point now = frame < 0 ? Point{} : step;
      turn += now;
      time += 1 / 30.0;
      const Head head{0, {}, to_rotation({turn.x, turn.y, 0}), false, now * flow_scale};
      pointer.update(motion.update(head, time), time, false);
    }
    return pointer.place();
  }
};

TEST_CASE("25° reaches every edge at any speed, a slow turn is fine, and nothing drifts") {
  for (const int frames : {1, 8, 300}) {
    for (const float scale : {0.6F, 1.6F}) {
      IdealPointer ideal;
      CHECK(ideal.turn_to({25, 0}, frames, scale).x == 1);
      CHECK(ideal.turn_to({-25, 0}, frames, scale).x == 0);
      CHECK(ideal.turn_to({0, 25}, frames, scale).y == 0);
      CHECK(ideal.turn_to({0, -25}, frames, scale).y == 1);
    }
  }
  const float slow = IdealPointer().turn_to({2, 0}, 90).x - 0.5F;
  CHECK(slow > 0.005F);
  CHECK(IdealPointer().turn_to({2, 0}, 3).x - 0.5F > 2 * slow);

  Random random(36);
  IdealPointer ideal;
  for (int round = 0; round < 200; ++round) {  // fast to the right and slowly back, with a bad flow
    ideal.turn_to({random.uniform(5, 30), random.within(20)}, 6, 1.4F);
    const Point back = ideal.turn_to({}, 20 + random.below(100), 0.8F) - Point{0.5F, 0.5F};
    REQUIRE(back.length() < 0.17F);  // 1.3° of lag, and 3° in which no correction is made
  }
  ideal.turn_to({15, 0}, 8);
  CHECK((ideal.turn_to({}, 8) - Point{0.5F, 0.5F}).length() < 0.03F);
}

TEST_CASE("a simulated user hits targets of 24 pixels by dwelling") {
  Random random(37);
  User user({"dwell=click"}, {.pointer = true});
  std::vector<double> times;
  CHECK(user.chase(20, SimulatedUser::Style::continuous, random, times) >= 18);
  std::ranges::sort(times);
  CHECK(times[10] < 2.5);
}

TEST_CASE("a dwell clicks once, and neither during a slow turn nor off the screen") {
  User user({"dwell=click"}, {.pointer = true});
  user.move(5, [](float now) { return Angles{2 * now, 0, 0}; });
  CHECK(user.done() == "");
  user.stay(3);
  CHECK(user.done() == "+left -left ");
  user.turn_to(kFarLeft);
  user.stay(1.5);
  CHECK(user.done() == "");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
