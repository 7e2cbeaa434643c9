#include "base/names.hpp"
#include "face/verdict.hpp"
#include "support/small_user.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("steering");

// The events of a head that is measured without any picture: its pose has a camera's noise.
class ScriptedHead {
 public:
  explicit ScriptedHead(Random& random, double rate = 30, double hold = 0)
      : random_(random),
        rate_(rate),
        detector_(steering_recogniser().model(), {.gestures = all_gestures(), .hold = hold}) {
    play(0.5, [](float) { return Angles{}; });
  }

  // With `is_mouth`, the pose moves and the face's pixels do not.
  void play(double seconds, const SimulatedUser::Movement& movement, bool is_mouth = false) {
    for (const double start = time; time < start + seconds;) {
      time += 1 / rate_;
      const Angles turn = movement(static_cast<float>(std::min(time - start, seconds)));
      const Point aim = aim_of(to_rotation(turn));
      const Rotation pose = to_rotation(
          {turn.yaw + random_.normal(0.3F), turn.pitch + random_.normal(0.3F), turn.roll});
      const Point flow = aim - std::exchange(aim_, aim);
      const Detection face =
          judge(steering_recogniser().model(), direction_scores(bearing_of(pose)));
      for (const Event& event :
           detector_.update({face}, time, {{0, {}, pose, false, is_mouth ? Point{} : flow}})) {
        log += fmt::format("{} {}; ", name_of(event.kind), event.direction);
        if (event.kind == Event::Kind::gesture) recognised = time;
      }
    }
  }

  // From the centre; an odd count ends aside, and creeps back.
  void swing(float Angles::*axis, int count, float size, float hertz, bool is_mouth = false) {
    Angles turn;
    play(
        count / (2.0 * hertz),
        [&](float now) {
          turn.*axis = size * (1 - std::cos(360 * kDegree * hertz * now)) / 2;
          return turn;
        },
        is_mouth);
    ended = time;
    play(
        1, [&](float) { return turn; }, is_mouth);
    play(
        3,
        [&](float now) {
          return Angles{turn.yaw * (1 - now / 3), turn.pitch * (1 - now / 3)};
        },
        is_mouth);
  }

  std::string log;
  double time = 0;
  double ended = 0;
  double recognised = 0;

 private:
  Random& random_;
  double rate_;
  EventDetector detector_;
  Point aim_;
};

TEST_CASE("three swings or more, of 6° or more at 1 to 4 Hz, are one gesture, and promptly") {
  Random random(31);
  int seen = 0;
  for (int trial = 0; trial < 200; ++trial) {
    ScriptedHead head(random, random.pick(std::vector{25.0, 30.0, 60.0}));
    const bool nods = random.chance(0.5F);
    const float size = random.log_uniform(6, 16) * (random.chance(0.5F) ? 1.0F : -1.0F);
    head.swing(nods ? &Angles::pitch : &Angles::yaw, 3 + random.below(6), size,
               random.uniform(1, 4));
    if (head.log.empty()) continue;
    REQUIRE(head.log == (nods ? "gesture nod; " : "gesture shake; "));
    seen += static_cast<int>(head.recognised <= head.ended + 0.4);
  }
  MESSAGE(seen, " of 200 seen");
  CHECK(seen >= 194);
}

TEST_CASE("dips, slow turns, small swings and a moving mouth are no gesture") {
  Random random(32);
  for (int trial = 0; trial < 40; ++trial) {
    ScriptedHead head(random);
    const auto axis = random.chance(0.5F) ? &Angles::pitch : &Angles::yaw;
    head.swing(axis, 1 + random.below(2), random.uniform(-17, 17), random.uniform(1, 4));
    head.swing(axis, 6, random.uniform(6, 17), random.uniform(0.2F, 0.7F));
    head.swing(axis, 10, random.uniform(1, 4), random.uniform(1, 4));
    head.swing(axis, 10, random.uniform(4, 12), random.uniform(1, 4), true);
    REQUIRE(head.log == "");
  }
}

TEST_CASE("a wide gesture fires no direction, while a glance and a turn still do") {
  Random random(33);
  for (const float hertz : {1.0F, 1.5F, 2.5F}) {
    ScriptedHead head(random, 30, 1.5);
    head.play(2 / hertz,
              [&](float now) { return Angles{45 * std::sin(360 * kDegree * hertz * now)}; });
    head.play(1, [](float) { return Angles{}; });
    head.swing(&Angles::pitch, 4, -40, hertz);
    CHECK(std::exchange(head.log, "") == "gesture shake; gesture nod; ");
    head.swing(&Angles::yaw, 2, -55, 1.2F);
    CHECK(std::exchange(head.log, "") == "enter left; leave left; ");
    head.play(3, [](float now) { return Angles{0, std::min(150 * now, 35.0F)}; });
    head.play(0.2, [](float) { return Angles{}; });
    CHECK(head.log == "enter up; gesture hold-up; leave up; ");
  }
}

TEST_CASE("a tilt is toward the person's own shoulder, and a slump or a turn is none") {
  Random random(34);
  ScriptedHead head(random);
  for (const float roll : {22.0F, -75.0F}) {
    head.play(3, [&](float now) { return Angles{0, 0, roll * std::min(now / 0.4F, 1.0F)}; });
    head.play(1, [](float) { return Angles{}; });
  }
  CHECK(std::exchange(head.log, "") == "gesture tilt-left; gesture tilt-right; ");
  head.play(30, [](float now) { return Angles{0, 0, now}; });
  head.play(20, [](float) { return Angles{}; });
  head.play(2, [](float) { return to_angles(to_rotation({30, 0, 0}) * to_rotation({0, 28, 0})); });
  CHECK(!has(head.log, "gesture"));
}

TEST_CASE("whatever the head does, enter and leave alternate and time never runs back") {
  Random random(35);
  EventDetector detector(steering_recogniser().model(), {.gestures = all_gestures(), .hold = 0.5});
  std::map<Event::Kind, int> counts;
  Event last{.kind = Event::Kind::leave};
  double latest = 0;
  Point aim;
  Point goal;
  for (int frame = 0; frame < 20000; ++frame) {
    if (random.chance(0.07F)) goal = {random.normal(22), random.normal(16)};
    const Point step = (goal - aim) * 0.4F;
    aim += step;
    const Rotation pose = to_rotation({aim.x, aim.y, 0});
    std::vector faces{judge(steering_recogniser().model(), direction_scores(bearing_of(pose)))};
    if (random.chance(0.004F)) faces.clear();
    for (const Event& event : detector.update(faces, frame / 30.0, {{0, {}, pose, false, step}})) {
      ++counts[event.kind];
      REQUIRE(event.time >= std::exchange(latest, event.time));
      if (event.kind == Event::Kind::gesture) continue;
      REQUIRE(event.kind != last.kind);
      if (event.kind == Event::Kind::leave) REQUIRE(event.direction == last.direction);
      last = event;
    }
  }
  for (const auto& [kind, count] : counts) CHECK(count > 50);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
