
#include "base/error.hpp"
#include "base/names.hpp"
#include "face/verdict.hpp"
#include "image/encoder.hpp"
#include "live/events.hpp"
#include "live/tracker.hpp"
#include "live/user_selector.hpp"
#include "support/canvas.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("tracking");

constexpr double kFrame = 1 / 30.0;

const Model& pose_model() {
  static const Model model = *built_in_model("general");
  return model;
}

Detection face_at(Angles angles) {
  return judge(pose_model(), direction_scores(bearing_of(to_rotation(angles))));
}

// Each step holds a yaw, or an absence, for some frames.
std::string events_for(const std::vector<std::pair<std::optional<float>, int>>& script) {
  EventDetector detector(pose_model(), {});
  std::string log;
  int frame = 0;
  for (const auto& [yaw, frames] : script) {
    for (int step = 0; step < frames; ++step, ++frame) {
      const std::vector<Detection> faces =
          yaw ? std::vector{face_at({*yaw})} : std::vector<Detection>();
      for (const Event& event : detector.update(faces, frame * kFrame)) {
        log += fmt::format("{} {} {}; ", frame, name_of(event.kind), event.direction);
      }
    }
  }
  return log;
}

TEST_CASE("events need dwell to enter, and more than a wobble to leave") {
  CHECK(events_for({{0, 10}, {-40, 4}, {0, 10}}).empty());
  CHECK(events_for({{0, 10}, {25, 60}}).empty());
  CHECK(events_for({{0, 10}, {-40, 10}, {-23, 30}, {-30, 10}, {0, 10}}) ==
        "15 enter left; 62 leave left; ");
  CHECK(events_for({{-40, 10}, {40, 10}}) == "5 enter left; 12 leave left; 15 enter right; ");
}

TEST_CASE("a loss leaves at once, and the head must come back to centre") {
  CHECK(events_for({{40, 10}, {{}, 5}, {40, 30}, {0, 10}, {40, 10}}) ==
        "5 enter right; 10 leave right; 60 enter right; ");
}

TEST_CASE("enter and leave always alternate") {
  Random random(16);
  EventDetector detector(pose_model(), {});
  std::string entered;
  int count = 0;
  std::vector<Detection> faces;
  for (int frame = 0; frame < 5000; ++frame) {
    if (random.chance(0.15F))
      faces.assign(random.chance(0.9F) ? 1 : 0, face_at({random.normal(25), random.normal(15)}));
    for (const Event& event : detector.update(faces, frame * kFrame)) {
      REQUIRE(entered == (event.kind == Event::Kind::enter ? "" : event.direction));
      entered = event.kind == Event::Kind::enter ? event.direction : "";
      ++count;
    }
  }
  CHECK(count > 100);
}

TEST_CASE("the user is never a passer-by") {
  UserSelector selector;
  const std::vector<Head> both{{1, {400, 50, 160, 200}}, {0, {100, 100, 80, 100}}};
  const std::vector<Head> back{both[0], {2, {110, 105, 80, 100}}};
  const std::vector<Head> alone{both[1]};
  CHECK(selector.pick(alone, 0)->id == 0);
  CHECK(selector.pick(both, 1)->id == 0);
  CHECK(selector.pick({both[0]}, 2) == nullptr);
  CHECK(selector.pick({{1, both[1].box}}, 3) == nullptr);  // not even in the user's seat
  CHECK(selector.pick(back, 9)->id == 2);
}

TEST_CASE("smoothing holds a still head still, and keeps up with a turn") {
  Random random(17);
  RotationSmoother smoother;
  std::vector<float> still;
  for (int frame = 0; frame < 600; ++frame) {
    const float yaw =
        to_angles(smoother.smooth(to_rotation({24 + random.normal(0.7F)}), frame * kFrame)).yaw;
    if (frame >= 60) still.push_back(yaw);
  }
  CHECK(std::ranges::max(still) - std::ranges::min(still) < 0.6);
  for (int frame = 1; frame <= 15; ++frame) {
    const auto yaw = static_cast<float>(24 - 4 * frame);  // 120 degrees a second
    const float shown = to_angles(smoother.smooth(to_rotation({yaw}), (599 + frame) * kFrame)).yaw;
    CHECK(shown - yaw < 4);  // under a frame behind
  }
}

TEST_CASE("ids stay with people who cross, whatever their speeds") {
  Random random(18);
  for (int trial = 0; trial < 100; ++trial) {
    Identities identities;
    const std::array speeds{random.uniform(0, 8), -random.uniform(4, 8)};  // pixels a frame
    for (int frame = -40; frame <= 40; ++frame) {
      std::vector<Box> boxes;
      for (const float speed : speeds) {
        boxes.push_back(Box::around(
            {speed * static_cast<float>(frame) + random.normal(1.5F), random.normal(1.5F)}, 70,
            90));
      }
      if (is_same_face(boxes[0], boxes[1])) boxes.erase(boxes.begin() + trial % 2);
      identities.advance((frame + 40) * kFrame);
      const std::vector<int> ids = identities.assign(boxes);
      if (std::abs(frame) > 30) REQUIRE(ids == std::vector{0, 1});
    }
  }
}

TEST_CASE("the tracker keeps ids through a crossing and a short loss, but not a long one") {
  const Recogniser recogniser(pose_model());
  Tracker tracker(recogniser);
  const std::array heads{"left", "right"};
  int frame = 0;
  const auto show = [&](const std::vector<float>& places) {
    Canvas room(320, 140);
    for (std::size_t index = 0; index < places.size(); ++index)
      room.add_head(heads.at(index), {places[index], 70});
    std::map<std::string, int> ids;
    for (const Detection& face : tracker.update(room.view(), frame++ * kFrame))
      ids[face.direction] = face.id;
    return ids;
  };
  const auto first = show({50, 270});
  REQUIRE(first.size() == 2);
  for (int step = 1; step < 44; ++step)
    show({50 + 5.0F * static_cast<float>(step), 270 - 5.0F * static_cast<float>(step)});
  for (int step = 0; step < 5; ++step) CHECK(show({270, 50}) == first);
  for (int step = 0; step < 8; ++step) CHECK(show({}).empty());
  CHECK(show({265, 55}) == first);
  show({});
  frame += 150;
  CHECK(show({265}).at("left") > 1);
}

TEST_CASE("calibration makes small turns from an odd centre count, and survives saving") {
  const Rotation centre = to_rotation({15, -20, 3});
  std::array<std::vector<Rotation>, 5> held;
  const std::array<Angles, 5> turns{{{-10, 2}, {16, 0}, {0, 7}, {-11, -9}, {0, 0}}};
  for (std::size_t index = 0; index < 5; ++index) {
    held.at(index).assign(5, centre * to_rotation(turns.at(index)));
    held.at(index).push_back(to_rotation({70, 0, 0}));  // a glance away
  }
  const Calibration calibration =
      parse_calibration(serialise(learn_calibration(held).value()), "c.json");
  for (std::size_t index = 0; index < 5; ++index) {
    const Angles full = turns.at(index);
    const auto verdict = [&](float share) {
      return face_at(to_angles(calibration.apply(
                         centre * to_rotation({share * full.yaw, share * full.pitch}))))
          .direction;
    };
    CHECK(verdict(0.7F) == pose_model().classes[index]);
    CHECK(verdict(0.4F) == "straight");
  }
  held[2] = held[4];
  const Calibration partial =
      parse_calibration(serialise(learn_calibration(held).value()), "c.json");
  CHECK((partial.range[0] == calibration.range[0] && !partial.range[2]));
  CHECK(face_at(to_angles(partial.apply(centre * to_rotation({0, 25})))).direction == "up");
  CHECK_HAS(error_of([&] { parse_calibration("{}", "bad.json"); }), "not a calibration file");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
