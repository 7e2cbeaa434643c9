#include "support/small_user.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("steering");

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

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
