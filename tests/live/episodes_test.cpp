#include "live/episodes.hpp"

#include "live/facing.hpp"
#include "live/seats.hpp"
#include "live/usual_pose.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("tracking");

TEST_CASE("whatever the frames say, each person's episodes cover the video without a gap") {
  Random random(14);
  for (int round = 0; round < 40; ++round) {
    EpisodeLog log(true, 4);
    std::vector<Detection> faces;
    double time = random.below(2);
    for (int frame = 0; frame < 300; ++frame, time += random.uniform(0.01F, 0.09F)) {
      if (random.chance(0.2F)) {
        faces.clear();
        for (int id = 0; id < 3; ++id) {
          if (random.chance(0.7F)) faces.push_back({id, random.pick(Words{"left", "up"})});
        }
      }
      log.add(faces, time);
    }
    log.finish(time);
    std::map<int, Episode> last;
    for (const Episode& episode : log.episodes()) {
      CHECK(episode.start == last[episode.face].end);
      CHECK(episode.kind != last[episode.face].kind);
      last[episode.face] = episode;
    }
    REQUIRE(log.totals().size() == 4);
    for (const auto& [id, totals] : log.totals()) {
      double sum = 0;
      for (const auto& [kind, total] : totals) sum += total.seconds;
      CHECK(sum == doctest::Approx(time));
    }
  }
}

TEST_CASE("a blip is no episode, and a real change keeps its own time") {
  EpisodeLog log(true);
  for (int frame = 0; frame < 75; ++frame) {
    const bool is_turned = frame == 10 || frame == 11 || (frame >= 25 && frame < 50);
    const GestureSpan nod{0, Gesture::nod, 2.2, frame / 25.0};
    log.add({{0, is_turned ? "left" : "straight"}}, frame / 25.0,
            std::vector(frame > 64 ? 1 : 0, nod),
            is_turned ? std::map<int, int>{{0, 1}} : std::map<int, int>());
  }
  log.finish(3);
  std::string text;
  for (const Episode& episode : log.episodes())
    text += fmt::format("{} {:.2f}-{:.2f}; ", episode.kind, episode.start, episode.end);
  CHECK(text ==
        "straight 0.00-1.00; left 1.00-2.00; facing-1 1.00-2.00; straight 2.00-3.00; nod "
        "2.20-2.96; ");
}

TEST_CASE("seats count from the left, outlast any absence, and are not for passers-by") {
  const auto head = [](int id, float x, float size = 80) {
    return Head{id, Box::around({x, 200}, size, size)};
  };
  Seats seats;
  double time = 0;
  for (const auto& [heads, frames] : std::vector<std::pair<std::vector<Head>, int>>{
           {{head(0, 480)}, 200},
           {{head(0, 470), head(1, 160)}, 50},
           {{head(2, 60, 30)}, 90},
           {{head(3, 390)}, 300},
           {{head(3, 400), head(4, 190), head(5, 20)}, 10}}) {
    for (int frame = 0; frame < frames; ++frame) seats.observe(heads, {0, 0, 640, 480}, ++time);
  }
  seats.settle(2);
  CHECK(seats.in_frame({head(0, 0), head(1, 0), head(2, 0)}) == std::map<int, int>{{0, 1}, {1, 0}});
  CHECK(seats.in_frame({head(5, 0), head(4, 0), head(3, 0)}) == std::map<int, int>{{3, 1}, {4, 0}});
}

TEST_CASE("the usual pose is not pulled by the time spent looking elsewhere") {
  Random random(15);
  UsualPose pose;
  for (int frame = 0; frame < 2000; ++frame) {
    pose.add({(frame % 5 < 2 ? -20.0F : 35.0F) + random.normal(4), -8 + random.normal(3), 2});
  }
  CHECK(std::abs(pose.result().yaw - 35) < 1.5);
  CHECK(std::abs(pose.result().pitch + 8) < 1.5);
}

TEST_CASE("a head faces the neighbour that it is turned toward, and not one behind it") {
  const auto faced = [](float yaw, float pitch) {
    const auto pairs =
        who_faces_whom({{0, Box::around({120, 200}, 90, 90)},
                        {1, Box::around({320, 210}, 80, 80), to_rotation({yaw, pitch})},
                        {2, Box::around({520, 190}, 70, 70)}},
                       Lens({0, 0, 640, 480}, std::nullopt));
    CHECK(!pairs.contains(0));
    return pairs.contains(1) ? pairs.at(1) : -1;
  };
  CHECK(faced(50, 0) == 0);
  CHECK(faced(-50, 0) == 2);
  CHECK(faced(-85, 0) == 2);
  CHECK(faced(15, 0) == -1);
  CHECK(faced(30, -50) == -1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
