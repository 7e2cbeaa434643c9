#include "base/names.hpp"
#include "face/verdict.hpp"
#include "live/lens.hpp"
#include "support/canvas.hpp"
#include "support/core.hpp"
#include "support/simulated_user.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("steering");

const Recogniser& steering_recogniser() {
  static const Recogniser recogniser(*built_in_model("general"));
  return recogniser;
}

Puppet small_puppet() { return {steering_recogniser(), small_sample("straight", 5), 160, 160}; }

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

TEST_CASE("a gesture or a turn clicks where the pointer was, and a drag ends with any click") {
  User user({"nod=double-click", "tilt-left=drag", "left=right-click"}, {.pointer = true});
  const auto aim = [&](Angles turn) {
    user.turn_to(turn);
    user.stay(0.5);
    return user.input.pointer;
  };
  const Point first = aim({8, 4});
  user.nod();
  CHECK(user.done() == "+left -left +left -left ");
  CHECK((user.input.clicks.back() - first).length() < 5);
  CHECK((user.input.pointer - first).length() < 15);

  const Point second = aim({});
  user.glance(kTiltedLeft);
  CHECK(user.done() == "+left ");
  CHECK((user.input.clicks.back() - second).length() < 5);
  user.glance(kFarLeft, 1);
  CHECK(user.done() == "-left ");
  const Point third = aim({-5, 0});
  user.glance(kFarLeft, 1);
  CHECK(user.done() == "+right -right ");
  CHECK((user.input.clicks.back() - third).length() < 5);
}

TEST_CASE("a pause lets go of everything, and only its own trigger ends it") {
  User user({"hold-right=pause", "right=b", "left=a", "nod=drag", "dwell=middle-click"},
            {.pointer = true});
  user.glance(kFarRight);
  user.nod();
  CHECK_HAS(user.done(), "+b -b ");
  CHECK(user.controller.status().is_dragging);
  user.glance(kFarRight, 2);
  CHECK(user.done() == "-left ");
  const Point pointer = user.input.pointer;
  user.glance(kFarLeft);
  user.glance(kFarRight);
  user.nod();
  CHECK(user.controller.status().is_paused);
  CHECK(user.input.pointer == pointer);
  user.glance(kFarRight, 2);
  CHECK(user.done() == "");
  user.glance(kFarLeft, 0.8);
  CHECK_HAS(user.done(), "+a -a ");
}

TEST_CASE("scrolling repeats while the head is turned, and a loss releases keys and buttons") {
  User user({"left=scroll", "right=x", "tilt-left=drag"}, {.key_mode = KeyMode::hold});
  user.glance(kFarLeft, 1.5);
  CHECK(user.done().starts_with("scroll -1,0 scroll -1,0 scroll -1,0 scroll -1,0 scroll -1,0 "));
  user.glance(kTiltedLeft);
  user.turn_to(kFarRight);
  user.stay(0.4);
  user.controller.update(user.pipeline.update_without_frame(user.time() + 0.4));
  CHECK(user.done() == "+left +x -x -left ");
}

TEST_CASE("recentring takes the pose that the head comes back to") {
  User user({"tilt-left=recentre"}, {.pointer = true});
  user.turn_to({10, 0, 26});
  user.stay(1);
  user.turn_to({10, 0, 0});
  user.stay(1.5);
  CHECK((user.input.pointer - kMiddle).length() < 10);
  user.turn_to({});
  CHECK(user.input.pointer.x < 700);
}

TEST_CASE("bindings that cannot work are refused") {
  const auto refusal = [](const std::string& binding, const char* model = "general") {
    return error_of([&] {
      ControlOptions options;
      add_binding(options.bindings, binding);
      options.completed({}, *built_in_model(model));
    });
  };
  for (const char* binding : {"left", "=a", "left="}) CHECK_HAS(refusal(binding), "TRIGGER=ACTION");
  CHECK_HAS(refusal("wink=a"), "no class 'wink'");
  CHECK_HAS(refusal("hold-straight=a"), "rest class");
  CHECK_HAS(refusal("nod=scroll"), "say scroll-up");
  CHECK_HAS(refusal("dwell=click"), "needs --pointer");
  CHECK_HAS(refusal("left=recentre", "classic"), "needs angles");
  CHECK(refusal("hold-left==") == "no error");
}

TEST_CASE("calibration retries a direction, goes on without it, and fires nothing until rest") {
  User user({"left=a", "down=b", "nod=c"});
  user.pipeline.start_calibration();
  const auto follow = [&](Angles turn) {
    user.turn_to(turn);
    user.stay(2.7);
  };
  for (const Angles turn : {Angles{}, {}, {20, 0}, {}, {0, -25}}) follow(turn);
  follow({-20, 0});  // left again, and then up, in vain
  CHECK(user.pipeline.is_calibrating());
  follow({-20, 0});
  user.swing(&Angles::pitch, 4, 14, 2);
  user.stay(1);
  const auto range = user.pipeline.calibration().value().range;
  CHECK((range[0] && range[1] && !range[2] && range[3]));
  CHECK(user.done() == "");
  user.glance({});
  user.glance({-20, 0}, 1);
  CHECK(user.done() == "+a -a ");
}

TEST_CASE("calibration waits for a face, and one that learns nothing keeps the range") {
  const Calibration before{{}, {Point{-10, 0}}};
  VideoPipeline pipeline(steering_recogniser(), {.tracker = {.calibration = before}});
  pipeline.start_calibration();
  Puppet puppet = small_puppet();
  const Canvas nobody(160, 160);
  int frame = 0;
  for (; frame < 60; ++frame)
    CHECK_HAS(pipeline.update(nobody.view(), frame / 4.0).prompt->text, "Face the");
  while (pipeline.is_calibrating())
    REQUIRE(pipeline.update(puppet.show({}), frame++ / 4.0).events.empty());
  CHECK(frame / 4 == 15 + 15 + 12);
  CHECK(pipeline.calibration()->range == before.range);
}

// The user's events, with a second of each scene. A scene has what is on the left and on the right.
std::string steered(const std::vector<std::pair<std::string, std::string>>& scenes,
                    int dark_frames = 0) {
  VideoPipeline pipeline(steering_recogniser());
  std::string log;
  int frame = 0;
  const std::vector<std::uint8_t> black(300 * 140, 2);
  for (const auto& [left, right] : scenes) {
    Canvas room(300, 140);
    if (!left.empty()) room.add_head(left, {70, 70}, 1.3F);
    if (!right.empty()) room.add_head(right, {230, 70}, 1.1F);
    for (int count = 0; count < 24; ++count, ++frame) {
      const bool is_lit = frame % (dark_frames + 1) == dark_frames;
      const ImageView view = is_lit ? room.view() : ImageView{black.data(), 300, 140, 300};
      for (const Event& event : pipeline.update(view, frame / 24.0).user_events) {
        log += fmt::format("{} {} {}; ", event.face, name_of(event.kind), event.direction);
      }
    }
  }
  return log;
}

TEST_CASE("a portrait gives way to somebody who moves, but a user does not") {
  const std::string still = "straight";
  CHECK(steered({{still, ""}, {still, ""}, {still, still}, {still, "left"}, {still, still}}) ==
        "1 enter left; 1 leave left; ");
  CHECK(steered({{still, ""},
                 {"right", ""},
                 {still, still},
                 {still, still},
                 {still, still},
                 {still, "left"}}) == "0 enter right; 0 leave right; ");
  // Somebody who was taken for a portrait has only to turn.
  CHECK_HAS(steered({{still, ""}, {still, still}, {still, "left"}, {"right", "left"}}),
            "1 leave left; 0 enter right; ");
}

TEST_CASE(
    "a calm user keeps control from a distant passer-by for longer, and a gone one does not "
    "leave it to a portrait") {
  const auto heads_at = [](int frame, float other_size) {
    const Rotation turning = to_rotation({frame % 60 < 30 ? 0.0F : 30.0F, 0, 0});
    return std::vector<Head>{{0, {0, 0, 100, 100}}, {1, {300, 0, other_size, other_size}, turning}};
  };
  for (const auto& [size, takeover] : {std::pair{80.0F, 60}, {40.0F, 300}}) {
    UserSelector selector;
    int frame = 0;
    while (frame < 900 && selector.pick(heads_at(frame, size), frame / 30.0)->id == 0) ++frame;
    CHECK(frame == takeover);
    for (int later = 0; later < 60; ++later) {
      CHECK(selector.pick({heads_at(0, size)[0]}, frame / 30.0 + later + 1) == nullptr);
    }
  }
}

TEST_CASE("the unlit frames of a strobing camera are passed over") {
  for (const int dark_frames : {1, 2}) {
    CHECK(steered({{"straight", ""}, {"left", ""}, {"straight", ""}, {"right", ""}, {"", ""}},
                  dark_frames) == "0 enter left; 0 leave left; 0 enter right; 0 leave right; ");
  }
}

TEST_CASE("a head that faces the camera from aside is turned about the camera's axes") {
  const Lens lens({0, 0, 640, 480}, 90);  // a focal length of 400 pixels
  const Box aside = Box::around({720, 240}, 80, 100);
  CHECK((lens.position_of(aside) - Eigen::Vector3f(72, 0, 72)).norm() < 1e-3);
  CHECK(degrees_between(lens.pose_of(Rotation::Identity(), aside), to_rotation({45, 0, 0})) < 0.1);
  const Box below = Box::around({320, 640}, 80, 100);
  CHECK(degrees_between(lens.pose_of(to_rotation({0, -45, 0}), below), Rotation::Identity()) < 0.1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
