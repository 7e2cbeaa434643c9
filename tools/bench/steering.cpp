#include <ctime>
#include <fstream>
#include <sstream>

#include "harness.hpp"
#include "media/opencv_bridge.hpp"
#include "media/picture.hpp"
#include "media/source.hpp"
#include "support/simulated_user.hpp"

namespace facedir::bench {
namespace {

using test::Puppet;
using test::SimulatedUser;

// The samples' person, and Pointing'04's three test people if that set is there.
std::vector<Puppet> puppets(const Recogniser& recogniser, cv::Size size) {
  std::vector<Path> files{FACEDIR_SOURCE "/datasets/samples/straight/straight01.jpg"};
  for (const char* person : {"03", "07", "11"}) {
    const Path file =
        data_folder() / fmt::format("pointing04/Person{0}/person{0}146+0+0.jpg", person);
    if (exists(file)) files.push_back(file);
  }
  std::vector<Puppet> all;
  for (const Path& file : files) {
    all.emplace_back(recogniser, view_of(read_picture(file, {}).pixels), size.width, size.height);
  }
  return all;
}

void measure_pointer(const Recogniser& recogniser, const std::vector<Puppet>& heads) {
  std::array<float, 2> furthest{};
  for (const Puppet& head : heads) {
    SimulatedUser user(recogniser, head, {.pointer = true});
    user.stay(1);
    const Point start = user.input.pointer;
    for (int frame = 0; frame < 600; ++frame) {
      const auto now = static_cast<float>(frame);
      user.frame({}, frame < 300 ? 0 : std::abs(std::sin(0.37F * now) * std::sin(0.11F * now)));
      furthest.at(frame / 300) =
          std::max(furthest.at(frame / 300), (user.input.pointer - start).length());
    }
  }
  print_figure("pointer, a still head for 10 s, and then talking",
               fmt::format("within {:.1f} and {:.1f} pixels", furthest[0], furthest[1]));
  for (const auto style : {SimulatedUser::Style::stepwise, SimulatedUser::Style::continuous}) {
    Random random(1);
    std::vector<double> times;
    int hits = 0;
    for (const Puppet& head : heads) {
      SimulatedUser user(recogniser, head, {.pointer = true}, {"dwell=click"});
      user.stay(1);
      hits += user.chase(50, style, random, times);
    }
    std::ranges::sort(times);
    print_figure(
        fmt::format("24-pixel targets, {}", style == SimulatedUser::Style::stepwise
                                                ? "by aimed movements"
                                                : "in one sweep"),
        fmt::format("{} of {} hit, median {:.2f} s", hits, times.size(), times[times.size() / 2]));
  }
}

void measure_gestures(const Recogniser& recogniser, const std::vector<Puppet>& heads) {
  Random random(2);
  for (const auto& [least, most] : {std::pair{6.0F, 8.0F}, {8.0F, 30.0F}}) {
    int made = 0;
    int seen = 0;
    for (const Puppet& head : heads) {
      SimulatedUser user(recogniser, head, {}, {}, {.events = {.gestures = all_gestures()}});
      for (int trial = 0; trial < 30; ++trial, ++made) {
        user.turn_to({}, 1.5);
        user.events.clear();
        const bool nods = trial % 2 == 0;
        user.swing(nods ? &Angles::pitch : &Angles::yaw, 3 + random.below(4),
                   random.log_uniform(least, most), random.uniform(1, 4));
        user.stay(0.4);
        seen += static_cast<int>(user.events.size() == 1 &&
                                 user.events[0].direction == (nods ? "nod" : "shake"));
        user.stay(0.5);
      }
    }
    print_figure(fmt::format("nods and shakes of {}° to {}°, seen within 0.4 s", least, most),
                 fmt::format("{} of {}", seen, made));
  }
}

// Ten seconds of a head that never rests for long, looped.
std::string wandering_clip(Puppet head, cv::Size size, int seconds) {
  const std::string stem = work_folder() / fmt::format("wandering-{}", size.width);
  std::ofstream raw(stem + ".raw", std::ios::binary);
  for (int frame = 0; frame < 300; ++frame) {
    const float phase = 1.2F * kDegree * static_cast<float>(frame);
    const ImageView view = head.show({35 * std::sin(2 * phase), 20 * std::sin(3 * phase)});
    raw.write(reinterpret_cast<const char*>(view.data), size.area());
  }
  raw.close();
  output_of({"ffmpeg", "-y", "-f", "rawvideo", "-pix_fmt", "gray", "-s",
             fmt::format("{}x{}", size.width, size.height), "-r", "30", "-i", stem + ".raw",
             "-preset", "superfast", "-pix_fmt", "yuv420p", stem + ".mkv"});
  std::string path = fmt::format("{}-{}.mkv", stem, seconds);
  output_of({"ffmpeg", "-stream_loop", std::to_string(seconds / 10 - 1), "-i", stem + ".mkv", "-c",
             "copy", path});
  return path;
}

// Processor seconds and peak megabytes, on an X server of its own. A pipe is not played at its own
// speed.
std::pair<double, double> cost_of_steering(const std::string& clip, bool is_piped) {
  const Path figures = work_folder() / "figures";
  const std::string script =
      std::string(is_piped ? R"(cat "$1" | )" : "") +
      R"(env time -f '%U %S %M' -o "$2" "$0" webcam "$3" --input x11 --no-calibration --pointer )"
      "--dwell-click 0.6 --keys nod=right-click,shake=Escape,up=scroll,down=scroll,left=a,right=b";
  const std::string program = FACEDIR_BUILD "/facedir";
  output_of({"xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", "sh", "-c", script, program, clip,
             figures, is_piped ? "-" : clip});
  double user = 0;
  double system = 0;
  double kilobytes = 0;
  std::istringstream(read_file(figures, 1)) >> user >> system >> kilobytes;
  return {user + system, kilobytes / 1024};
}

void print_share_of_core(const std::string& what, const std::string& clip) {
  const double steering = cost_of_steering(clip, false).first;
  const std::unique_ptr<Source> source = open_source(clip, {.paced = true});
  const std::clock_t start = std::clock();
  for (Frame frame; source->read(frame) != Source::State::ended;) continue;
  const double decoding = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  print_figure(what, fmt::format("{:.1f}% of a core, beyond {:.1f}% for decoding",
                                 100 * (steering - decoding) / source->elapsed(),
                                 100 * decoding / source->elapsed()));
}

void measure_cost(const Recogniser& recogniser) {
  print_share_of_core("640x480 at 30 frames/s, with pointer, gestures and indicator",
                      wandering_clip(puppets(recogniser, {640, 480}).front(), {640, 480}, 30));
  if (const std::optional<std::string> real = webcam_clip()) {
    const std::string enlarged = work_folder() / "steering.mkv";
    output_of({"ffmpeg", "-i", *real, "-vf", "scale=640:480,setsar=1,setpts=N/30/TB", "-r", "30",
               "-an", "-preset", "superfast", enlarged});
    print_share_of_core("the same on the real clip", enlarged);
  }
  const Puppet small = puppets(recogniser, {320, 240}).front();
  const auto megabytes = [&](int seconds) {
    return cost_of_steering(wandering_clip(small, {320, 240}, seconds), true).second;
  };
  const double minute = megabytes(60);
  print_figure("the same at 320x240: peak memory for a minute's frames, and an hour's",
               fmt::format("{:.1f} and {:.1f} MB", minute, megabytes(3600)));
}

}  // namespace

void steering_section() {
  print_heading("Steering, by a simulated user");
  const Recogniser recogniser(*built_in_model("general"));
  const std::vector<Puppet> heads = puppets(recogniser, {320, 240});
  measure_pointer(recogniser, heads);
  measure_gestures(recogniser, heads);
  measure_cost(recogniser);
}

}  // namespace facedir::bench
