#include <sys/socket.h>
#include <csignal>

#include "desktop/opentrack.hpp"
#include "media/live_source.hpp"
#include "support/loopback.hpp"
#include "support/screen.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("live");

enum Scene { kStraight, kLeft, kNobody };

std::vector<cv::Mat> live_scenes() { return act_out({{"straight", 1}, {"left", 1}, {"", 1}}); }

// Shows a scene until the program has printed rows for 0.6 s of it.
void play(CameraServer& camera, Scene scene, const Process& program) {
  camera.show(scene);
  const std::size_t rows = lines_of(program.out_so_far()).size();
  wait_until([&] { return lines_of(program.out_so_far()).size() > rows + 15; });
}

TEST_CASE("a held key is released by a loss, a stall and Ctrl-C") {
  VirtualScreen screen;
  CameraServer camera(live_scenes());
  Process program(facedir_command({"webcam", camera.url(), "--no-window", "--keys", "left=Left",
                                   "--key-mode", "hold"}),
                  screen.environment());
  std::string expected;
  const auto turn_left = [&] {
    play(camera, kStraight, program);
    play(camera, kLeft, program);
    CHECK(screen.keys() == (expected += "+Left "));
    expected += "-Left ";
  };
  turn_left();
  play(camera, kNobody, program);
  play(camera, kLeft, program);  // not by way of the centre
  CHECK(screen.keys() == expected);
  turn_left();
  camera.set(CameraServer::State::silent);
  wait_until([&] { return screen.keys() == expected; });
  camera.set(CameraServer::State::streaming);
  turn_left();
  program.signal(SIGINT);
  CHECK(program.wait().status == 0);
  CHECK(screen.keys() == expected);
}

TEST_CASE("keys are tapped for the user, and not for a passer-by") {
  VirtualScreen screen;
  const TempFolder folder;
  std::vector<cv::Mat> frames;
  for (const auto& [user, other] : {std::pair{"straight", ""},
                                    {"straight", "straight"},
                                    {"straight", "left"},
                                    {"up", "left"},
                                    {"", "straight"},
                                    {"", "left"}}) {
    cv::Mat room = empty_room({400, 200});
    if (*user != 0) paste_head(room, sample(user), {90, 100}, 1.3F);
    if (*other != 0) paste_head(room, sample(other), {290, 100}, 1.8F);
    frames.insert(frames.end(), 7, room);
  }
  const std::string clip = write_clip(folder / "clip.mp4", frames, 12);
  const Words command{"webcam", clip, "--no-window", "--keys", "left=Left,up=Control_L+space"};
  CHECK(facedir(command, screen.environment()).status == 0);
  CHECK(screen.keys() == "+Control_L +space -space -Control_L ");
  CHECK_HAS(facedir(command).err, "needs an X11 display");
  CHECK(facedir({"webcam", clip, "--keys", "left=Nonsense"}, screen.environment()).status == 2);
}

TEST_CASE("opentrack gets six doubles a frame, with the chosen signs") {
  const TempFolder folder;
  const LoopbackSocket receiver(SOCK_DGRAM);
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"left", 3}}));
  const auto rows = facedir({"webcam", clip, "--format", "jsonl", "--udp", receiver.address(),
                             "--invert", "pitch"})
                        .rows();
  REQUIRE(rows.size() == 3);
  for (const auto& row : rows) {
    PosePacket packet{};
    REQUIRE(recv(receiver.descriptor(), packet.data(), sizeof packet, MSG_DONTWAIT | MSG_TRUNC) ==
            48);
    CHECK(packet[2] ==
          doctest::Approx(120 * std::sqrt(3) * 18 / row["box"][3].get<double>()).epsilon(0.01));
    const Head head{0,
                    {row["box"][0], row["box"][1], row["box"][2], row["box"][3]},
                    to_rotation({row["yaw"], row["pitch"], row["roll"]})};
    const PosePacket plain = pose_packet(head, Lens({0, 0, 240, 180}, std::nullopt));
    CHECK(std::abs(packet[3] - plain[3]) < 0.1);
    CHECK(std::abs(packet[4] + plain[4]) < 0.1);
  }
}

TEST_CASE("a lost stream or missing camera is named, and the rows so far stay") {
  CameraServer camera(live_scenes());
  const std::string url = camera.url();
  Process program(
      facedir_command({"webcam", std::string(url).insert(7, "me:secret@"), "--format", "jsonl"}));
  play(camera, kStraight, program);
  camera.set(CameraServer::State::closed);
  const Finished run = program.wait();
  CHECK(run.status == 1);
  CHECK_HAS(run.err, "no display");
  CHECK_HAS(run.err, url + ": 240x180");
  CHECK_HAS(run.err, url + " has stopped");
  CHECK(!has(run.out + run.err, "secret"));
  CHECK(run.rows().at(10)["direction"] == "straight");
  const Finished missing = facedir({"webcam", "987"});
  CHECK(missing.status == 1);
  CHECK_HAS(missing.err, "camera 987 (/dev/video987): No such file");
}

TEST_CASE("a reader that pauses gets no backlog, and one that leaves ends the program") {
  CameraServer camera(live_scenes());
  const TempFolder folder;
  Process program(shell_command(
      R"(facedir webcam "$1" --format jsonl | { read -r first; echo "$first"; until [ -e "$2" ]; do sleep 0.02; done; head -n 3; })",
      {camera.url(), folder / "go"}));
  wait_until([&] { return has(program.out_so_far(), "\n"); });
  const int sent = camera.frames_sent();
  wait_until([&] { return camera.frames_sent() > sent + 30; });
  folder.write("go", "");
  const Finished run = program.wait();
  CHECK(run.status == 1);
  CHECK(run.rows().at(2)["frame"] > sent + 20);
}

TEST_CASE("the window opens, for any model") {
  const VirtualScreen screen;
  for (const char* model : {"general", "classic"}) {
    CameraServer camera(live_scenes());
    wait_until([&] { return screen.window_count() == 0; });
    Process program(facedir_command({"webcam", camera.url(), "--model", model, "--format", "csv"}),
                    screen.environment());
    play(camera, kLeft, program);
    CHECK(screen.window_count() > 0);
    program.signal(SIGTERM);
    CHECK(program.wait().status == 0);
  }
}

TEST_CASE("bad and empty frames do not end a stream") {
  const std::string jpeg = encode_picture(live_scenes()[kLeft], ".jpg");
  const WebServer server([&](const WebServer::Send& send) {
    const Words parts{jpeg, "", jpeg, "no picture", jpeg, jpeg.substr(0, 300)};
    std::string next =
        "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n";
    for (std::size_t tick = 0; send(next); ++tick) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      const std::string& part = parts[tick % parts.size()];
      next = fmt::format("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n",
                         part.size(), part);
    }
  });
  Process program(facedir_command({"webcam", server.url(), "--format", "jsonl"}));
  wait_until([&] { return lines_of(program.out_so_far()).size() > 30; });
  program.signal(SIGINT);
  const Finished run = program.wait();
  CHECK(run.status == 0);
  for (const auto& row : run.rows()) CHECK(row["direction"] == "left");
}

// Fails in each way that OpenCV's camera does, gives one frame, and is unplugged.
class FaultyCamera : public Capture {
 public:
  Info info() override { return {.is_live = true}; }
  Step advance() override {
    if (++step_ == 1) return {Step::Kind::damage};
    if (step_ == 2) CV_Error(cv::Error::StsError, "grab");
    return {step_ <= 5 ? Step::Kind::frame : Step::Kind::end};
  }
  void retrieve(Frame& frame, bool /*with_colour*/) override {
    if (step_ == 3) CV_Error(cv::Error::StsError, "retrieve");
    frame.pixels = step_ == 4 ? cv::Mat() : empty_room({8, 6});
  }

 private:
  int step_ = 0;
};

TEST_CASE("bad and empty frames do not end a camera") {
  const auto source = make_live_source("0", "camera 0", std::make_unique<FaultyCamera>(), {});
  Frame frame;
  wait_until([&] { return source->read(frame) == Source::State::frame; });
  CHECK(frame.pixels.cols == 8);
  CHECK_HAS(error_of([&] {
              while (source->read(frame) == Source::State::stalled) continue;
            }),
            "camera 0 has stopped");
}

TEST_CASE("a camera that is asked to reconnect is tried until it is back") {
  const auto reopen = [tries = 0]() mutable -> std::unique_ptr<Capture> {
    if (++tries % 2 == 1) throw Error("it is busy, or not a camera");
    return std::make_unique<FaultyCamera>();
  };
  const auto source = make_live_source("0", "camera 0", std::make_unique<FaultyCamera>(),
                                       {.reconnect = true}, reopen);
  Frame frame;
  for (int tries = 0; tries < 100 && frame.moment.frame <= 5; ++tries) {
    REQUIRE(source->read(frame) != Source::State::ended);
  }
  CHECK(frame.moment.frame > 5);
  CHECK(frame.moment.time > 0.5);
}

TEST_CASE("a live H.264 stream holds no frames back") {
  const TempFolder folder;
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"left", 9}, {"up", 1}}));
  const std::string bytes =
      contents(remade(clip, "-c:v libx264 -tune zerolatency", folder / "live.flv"));
  const WebServer server([&](const WebServer::Send& send) {
    // As a broadcast: with no length, and no end.
    std::string endless = bytes;
    endless.replace(endless.find("duration") + 9, 8, 8, '\0');
    send("HTTP/1.0 200 OK\r\n\r\n" + endless.substr(0, endless.size() - 20));
    while (send("")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  });
  Process program(facedir_command({"webcam", server.url()}));
  wait_until([&] { return has(program.out_so_far(), "frame 9 "); });
  program.signal(SIGINT);
  CHECK(program.wait().status == 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
