#include <sys/socket.h>
#include <csignal>

#include "desktop/opentrack.hpp"
#include "support/loopback.hpp"
#include "support/puppet.hpp"
#include "support/screen.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("desktop");

// Short, since steering plays a file at its own speed.
std::string turning_clip(const TempFolder& folder, const Words& directions) {
  std::vector<std::pair<std::string, int>> script{{"straight", 3}};
  for (const std::string& direction : directions) script.emplace_back(direction, 4);
  return write_clip(folder / "clip.mp4", act_out(script));
}

Words quick_keys(const std::string& clip, const std::string& keys) {
  return {"webcam", clip, "--no-window", "--dwell", "0", "--keys", keys};
}

Words with_mock_uinput(Words more) {
  more.insert(more.end(),
              {"WAYLAND_DISPLAY=none", "LD_PRELOAD=" FACEDIR_BUILD "/tests/libmock_uinput.so"});
  return more;
}

TEST_CASE("the keys that arrive are the ones asked for, on any layout") {
  const TempFolder folder;
  const std::string clip = turning_clip(folder, {"left", "right", "up"});
  for (const char* layout : {"us", "de", "fr", "ru"}) {
    CAPTURE(layout);
    VirtualScreen screen;
    REQUIRE(Process({"setxkbmap", layout}, screen.environment()).wait().status == 0);
    for (const auto& [keys, expected] :
         {std::pair{"left=A,right=plus,up=z", "A plus z "},
          {"left=@,right=é,up=1", "at eacute 1 "},
          {"left=PageDown,right=Ctrl+L,up=ctrl++", "Next ctrl+l ctrl+plus "}}) {
      Process program(facedir_command(quick_keys(clip, keys)), screen.environment());
      std::string typed;
      wait_until([&] { return std::ranges::count(typed += screen.take_typed(), ' ') == 3; });
      CHECK(typed == expected);
      CHECK(program.wait().status == 0);
    }
  }
}

TEST_CASE("Caps Lock changes no key that is asked for") {
  const TempFolder folder;
  VirtualScreen screen;
  const std::string clip = turning_clip(folder, {"left", "right", "up"});
  facedir(quick_keys(clip, "left=CapsLock,right=a,up=B"), screen.environment());
  CHECK(screen.take_typed() == "a B ");
}

TEST_CASE("under a window manager, the indicator stays on top and the document gets the keys") {
  VirtualScreen screen(false);
  const Process manager({"openbox", "--startup", "echo ready"}, screen.environment());
  wait_until([&] { return has(manager.out_so_far(), "ready"); });
  screen.open_document("first");
  wait_until([&] { return screen.focused() == "first"; });
  CameraServer camera(act_out({{"straight", 1}, {"left", 1}, {"right", 1}, {"up", 1}}));
  Process program(facedir_command({"webcam", camera.url(), "--format", "csv", "--keys",
                                   "left=Escape,right=q,up=quit"}),
                  screen.environment());
  wait_until(
      [&] { return screen.topmost() == "facedir" && lines_of(program.out_so_far()).size() > 15; });
  CHECK(screen.focused() == "first");
  camera.show(1);
  wait_until([&] { return screen.keys() == "+Escape -Escape "; });
  screen.open_document("second");
  wait_until([&] { return screen.focused() == "second" && screen.topmost() == "facedir"; });
  camera.show(2);
  wait_until([&] { return screen.keys() == "+Escape -Escape +q -q "; });
  camera.show(3);
  CHECK(program.wait().status == 0);
}

// A nod, and then a turn to the right.
std::string nodding_clip(const TempFolder& folder) {
  const Recogniser recogniser(*built_in_model("general"));
  Puppet puppet(recogniser, view_of(sample("straight", 5)), 200, 200);
  std::vector<cv::Mat> frames;
  for (int frame = 0; frame < 85; ++frame) {
    const auto now = static_cast<float>(frame);
    const float dip = 1 - std::cos(std::clamp(now - 18, 0.0F, 24.0F) * 30 * kDegree);
    frames.push_back(
        grey_mat(puppet.show({std::clamp(5 * (now - 70), 0.0F, 45.0F), -8 * dip})).clone());
  }
  return write_clip(folder / "nod.mp4", frames);
}

TEST_CASE("a recorded nod is a row with --gestures alone, and clicks where the pointer was") {
  const TempFolder folder;
  const std::string clip = nodding_clip(folder);
  const auto rows = facedir({"webcam", clip, "--events", "--gestures", "--format", "jsonl"}).rows();
  CHECK(rows.at(0)["event"] == "gesture");
  CHECK(rows.at(0)["direction"] == "nod");
  VirtualScreen screen;
  const Finished run = facedir({"webcam", clip, "--events", "--pointer", "--keys", "nod=drag"},
                               screen.environment());
  CHECK(!has(run.out, "gesture"));
  CHECK(screen.keys().starts_with("+button1@51"));
  CHECK_HAS(screen.keys(), " -button1@1023,");  // by the exit, at the right edge
  CHECK(facedir({"webcam", clip, "--gestures", "--model", "classic"}).status == 2);
}

TEST_CASE("on Wayland, keys, clicks, the wheel and the pointer go through uinput") {
  const TempFolder folder;
  const std::string clip = turning_clip(folder, {"left", "right", "up"});
  const VirtualScreen screen;  // as XWayland would be
  REQUIRE(Process({"setxkbmap", "de"}, screen.environment()).wait().status == 0);
  Words command = quick_keys(clip, "left=scroll-down,right=right-click,up=Z");
  command.insert(command.end(), {"--key-mode", "hold"});
  CHECK(
      facedir(command, with_mock_uinput({screen.environment()[0], "UINPUT_LOG=" + folder / "keys"}))
          .status == 0);
  CHECK(contents(folder / "keys") ==
        "REL_WHEEL -1\nBTN_RIGHT 1\nBTN_RIGHT 0\nKEY_LEFTSHIFT 1\nKEY_Y 1\nKEY_Y 0\nKEY_LEFTSHIFT "
        "0\n");

  facedir({"webcam", clip, "--pointer", "--centre", "60,0"},
          with_mock_uinput({"UINPUT_LOG=" + folder / "pointer"}));
  CHECK(contents(folder / "pointer").starts_with("ABS_X 0\nABS_Y "));

  const Finished refused = facedir(command, with_mock_uinput(screen.environment()));
  CHECK(refused.status == 1);
  CHECK_HAS(refused.err, "/dev/uinput, which steering needs on Wayland: Permission denied");
  CHECK_HAS(facedir(quick_keys(clip, "left=é"), with_mock_uinput({})).err, "cannot type 'é'");
  command.insert(command.end(), {"--input", "x11"});
  CHECK(facedir(command, with_mock_uinput(screen.environment())).status == 0);
}

TEST_CASE("a profile keeps the source and options, under those that are typed") {
  const TempFolder folder;
  turning_clip(folder, {"left", "right"});
  VirtualScreen screen;
  const Words environment{screen.environment()[0], "XDG_CONFIG_HOME=" + folder.path().string()};
  REQUIRE(Process(shell_command(R"(cd "$1" && facedir webcam clip.mp4 --dwell 0 --events )"
                                "--keys left=a,right=b --save-profile desk",
                                {folder.path()}),
                  environment)
              .wait()
              .status == 0);
  CHECK(screen.take_typed() == "a b ");
  CHECK_HAS(facedir({"webcam", "--profile", "desk"}, environment).out, "enter left");
  CHECK(screen.take_typed() == "a b ");
  facedir({"webcam", "--keys", "right=c", "--profile", "desk", "--save-profile", "desk"},
          environment);
  facedir({"webcam", "--profile", "desk", "--keys", "left=none"}, environment);
  CHECK(screen.take_typed() == "a c c ");

  CHECK(facedir({"webcam", "--keys", "left=Nonsense", "--save-profile", "desk"}, environment)
            .status == 2);
  CHECK(!has(contents(folder / "facedir/profiles/desk.json"), "Nonsense"));
  CHECK_HAS(facedir({"webcam", "--profile", "bed"}, environment).err, "there are: desk");
  CHECK(facedir({"webcam", "--save-profile", "../up"}, environment).status == 2);
  folder.write("facedir/profiles/bad.json", R"({"source": "0", "options": ["--wings"]})");
  CHECK_HAS(facedir({"webcam", "--profile", "bad"}, environment).err,
            "bad.json: there is no option");
}

TEST_CASE("a stream that drops while steering lets go of its key, and is reconnected") {
  VirtualScreen screen;
  CameraServer camera(act_out({{"straight", 1}, {"left", 1}}));
  Process program(facedir_command({"webcam", camera.url(), "--format", "csv", "--keys", "left=a",
                                   "--key-mode", "hold"}),
                  screen.environment());
  std::string expected;
  for (int round = 0; round < 2; ++round) {
    camera.show(0);
    const std::size_t rows = lines_of(program.out_so_far()).size();
    camera.set(CameraServer::State::streaming);
    wait_until([&] { return lines_of(program.out_so_far()).size() > rows + 15; });
    camera.show(1);
    wait_until([&] { return screen.keys() == expected + "+a "; });
    camera.set(CameraServer::State::closed);
    wait_until([&] { return screen.keys() == expected + "+a -a "; });
    wait_until([&] { return has(program.err_so_far(), "waiting for it to come back"); });
    expected += "+a -a ";
  }
  program.signal(SIGINT);
  const Finished run = program.wait();
  CHECK(run.status == 0);
  CHECK_HAS(run.err, " is back");
}

TEST_CASE("calibration sounds its prompts, and a failed one neither ends the run nor is saved") {
  const TempFolder folder;
  folder.write(".asoundrc", fmt::format(R"(pcm.!default {{ type file slave.pcm null file "{}" }})",
                                        folder / "sound"));
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"straight", 150}}), 5);
  const Finished run = facedir({"webcam", clip, "--calibrate", "--calibration", folder / "c.json"},
                               {"HOME=" + folder.path().string()});
  CHECK(run.status == 0);
  CHECK_HAS(run.err, "4/4  Hold: look down again");
  CHECK_HAS(run.err, "going on without calibrating left, right, up, down");
  CHECK(!exists(Path(folder / "c.json")));
  CHECK(contents(folder / "sound").find_first_not_of('\0') != std::string::npos);
}

TEST_CASE("opentrack's axes: x is to the person's left, and yaw turns before pitch") {
  const Lens lens({0, 0, 640, 480}, std::nullopt);
  const PosePacket aside = pose_packet({.box = Box::around({420, 140}, 80, 100)}, lens);
  CHECK(aside[0] == doctest::Approx(18));
  CHECK(aside[1] == doctest::Approx(18));
  const Rotation pose =
      to_rotation({72, 0, 0}) * to_rotation({0, 20, 0}) * to_rotation({0, 0, -10});
  const PosePacket turned = pose_packet({0, Box::around({320, 240}, 80, 100), pose}, lens);
  for (const auto& [index, degrees] : {std::pair{3, 72}, {4, 20}, {5, -10}}) {
    CHECK(turned.at(index) == doctest::Approx(degrees).epsilon(0.001));
  }
}

TEST_CASE("opentrack gets the same angles whatever the calibration") {
  const TempFolder folder;
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"left", 1}}));
  const std::string calibration = folder.write(
      "c.json",
      R"({"centre": {"yaw": 9, "pitch": 9, "roll": 0}, "left": {"yaw": -6, "pitch": 0}})");
  const auto packet_with = [&](const std::string& option) {
    const LoopbackSocket receiver(SOCK_DGRAM);
    facedir({"webcam", clip, "--udp", receiver.address(), option});
    PosePacket packet{};
    REQUIRE(recv(receiver.descriptor(), packet.data(), sizeof packet, MSG_DONTWAIT) == 48);
    return packet;
  };
  const PosePacket plain = packet_with("--no-calibration");
  CHECK(packet_with("--calibration=" + calibration) == plain);
  CHECK(packet_with("--fov=90")[2] == doctest::Approx(plain[2] * 150 / (120 * std::sqrt(3))));
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
