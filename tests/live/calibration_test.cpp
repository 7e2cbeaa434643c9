#include "support/small_user.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("steering");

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

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
