#include "live/video_pipeline.hpp"

#include "base/names.hpp"
#include "image/resample.hpp"
#include "support/canvas.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("tracking");

const Recogniser& built_in_recogniser() {
  static const Recogniser recogniser(*built_in_model("general"));
  return recogniser;
}

// One head in a room of `scale` times 160x120; "" is nobody.
Canvas room_with(const std::string& direction, float scale = 1) {
  Canvas room(static_cast<int>(160 * scale), static_cast<int>(120 * scale));
  if (!direction.empty()) room.add_head(direction, Point{100, 60} * scale, scale);
  return room;
}

// The user's events over ten frames of each scene, with times from `time_of`.
std::string steer(VideoPipeline& pipeline, const std::vector<Canvas>& scenes,
                  const std::function<double(int frame)>& time_of) {
  std::string log;
  for (int frame = 0; frame < 10 * std::ssize(scenes); ++frame) {
    for (const Event& event :
         pipeline.update(scenes[frame / 10].view(), time_of(frame)).user_events) {
      CHECK(event.time == time_of(frame));
      log += fmt::format("{} {} {}; ", event.face, name_of(event.kind), event.direction);
    }
  }
  return log;
}

TEST_CASE("a face is found and steers, whatever its clock does") {
  const std::vector scenes{room_with(""), room_with("straight"), room_with("straight"),
                           room_with("left"), room_with("straight")};
  for (const auto& clock : std::vector<std::function<double(int)>>{
           [](int frame) { return frame / 30.0; }, [](int /*frame*/) { return 7; },
           [](int frame) { return -frame; }, [](int frame) { return frame * 1e-300; },
           [](int frame) { return frame == 0 ? -1.7e308 : 1.7e308; }}) {
    VideoPipeline pipeline(built_in_recogniser());
    CHECK(steer(pipeline, scenes, clock) == "0 enter left; 0 leave left; ");
  }
}

TEST_CASE("a frame that is refused changes nothing") {
  VideoPipeline pipeline(built_in_recogniser());
  const Canvas room = room_with("up");
  CHECK(pipeline.update(room.view(), 0).faces.at(0).direction == "up");
  for (const double time : {NAN, INFINITY, -INFINITY}) {
    CHECK_HAS(error_of([&] { pipeline.update(room.view(), time); }), "must be a number");
  }
  CHECK_HAS(error_of([&] { pipeline.update({}, 1); }), "must have pixels");
  CHECK(pipeline.update(room.view(), 0.04).user_id == 0);
}

TEST_CASE("a newcomer to a calm scene is found within half a second") {
  VideoPipeline pipeline(built_in_recogniser());
  Canvas room(400, 240);
  room.add_head("straight", {100, 100});
  int frame = 0;
  for (; frame < 50; ++frame) CHECK(pipeline.update(room.view(), frame / 30.0).faces.size() == 1);
  room.add_head("left", {310, 100});
  for (; frame < 65; ++frame) pipeline.update(room.view(), frame / 30.0);
  CHECK(pipeline.update(room.view(), frame / 30.0).faces.size() == 2);
}

TEST_CASE("a change of frame size keeps the person and their held direction") {
  VideoPipeline pipeline(built_in_recogniser());
  CHECK(steer(pipeline,
              {room_with("straight"), room_with("right"), room_with("right", 3),
               room_with("right", 0.8F)},
              [](int frame) { return frame / 30.0; }) == "0 enter right; ");
  CHECK(pipeline.update_without_frame(2).user_events.at(0).kind == Event::Kind::leave);
}

TEST_CASE("a cut starts new ids; a turn, a blank or a change of light does not") {
  VideoPipeline pipeline(built_in_recogniser());
  double time = 0;
  const auto id_after = [&](const std::string& direction, int scene, float gain) {
    Random random(scene);
    const Matrix wall = random_matrix(6, 8, random, 0.1F, 0.7F);
    Matrix pixels(120, 160);
    resample(wall, whole(wall), pixels);
    const auto zoom = static_cast<float>(scene % 2);
    resample(small_sample(direction, scene), Box::around({32, 30}, 44 - 10 * zoom, 44 - 10 * zoom),
             pixels.block(20, 40, 80, 80));
    const Eigen::Matrix<std::uint8_t, -1, -1, Eigen::RowMajor> frame =
        (255 * gain * pixels).cwiseMin(255).cast<std::uint8_t>();
    VideoUpdate update;
    for (int count = 0; count < 4; ++count) {
      update = pipeline.update({frame.data(), 160, 120, 160}, time += 0.04);
    }
    return update.faces.empty() ? -1 : update.faces[0].id;
  };
  CHECK(id_after("straight", 1, 1) == 0);
  for (const float gain : {0.4F, 1.0F, 2.2F, 1.0F}) CHECK(id_after("straight", 1, gain) == 0);
  CHECK(id_after("straight", 1, 0) == -1);
  CHECK(id_after("straight", 1, 1) == 0);
  CHECK(id_after("left", 1, 1) == 0);
  CHECK(id_after("straight", 1, 1) == 0);
  for (int number = 2; number <= 6; ++number) CHECK(id_after("straight", number, 1) == number - 1);
}

TEST_CASE("a brisk movement is abrupt only as it starts, even if the video repeats frames") {
  for (const int repeats : {1, 2, 3}) {
    CAPTURE(repeats);
    SceneChange change;
    int abrupt = 0;
    for (int frame = 0; frame < 6 * repeats; ++frame) {
      const Point at{frame / repeats % 2 == 0 ? 60.0F : 95.0F, 60};
      abrupt +=
          static_cast<int>(change.update(Canvas(160, 120).add_head("straight", at, 1.6F).view()));
    }
    CHECK(abrupt == 1);
  }
}

TEST_CASE("any run of sizes and times gives finite answers") {
  Random random(21);
  VideoPipeline pipeline(built_in_recogniser());
  int faces = 0;
  for (int frame = 0; frame < 60; ++frame) {
    const Canvas room = random.chance(0.6F) ? room_with("left", random.uniform(0.6F, 1.2F))
                                            : Canvas(1 + random.below(4), 1 + random.below(300));
    const double time = random.within(1) * std::pow(10.0, random.below(600) - 300);
    for (const Detection& face : pipeline.update(room.view(), time).faces) {
      CHECK(std::isfinite(face.box->area() + face.angles->yaw + face.confidence));
      ++faces;
    }
  }
  CHECK(faces > 20);
}

TEST_CASE("prompted turns fire nothing") {
  VideoPipeline pipeline(built_in_recogniser());
  pipeline.start_calibration();
  CHECK(steer(pipeline, {room_with("straight"), room_with("left")}, [](int frame) {
          return frame / 4.0;
        }).empty());
  CHECK(pipeline.is_calibrating());
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
