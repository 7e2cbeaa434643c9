#include "base/names.hpp"
#include "live/lens.hpp"
#include "support/small_user.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("steering");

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
