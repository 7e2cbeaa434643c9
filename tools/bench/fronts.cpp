// Python and the browser beside MediaPipe's Face Landmarker, on the same frames and one core.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <facedir/facedir.hpp>
#include <nlohmann/json.hpp>

#include "harness.hpp"

namespace facedir::bench {
namespace {

constexpr int kFrames = 300;

// MediaPipe reports its use to its makers, so it runs where there is no network but loopback.
nlohmann::json script_results(const std::string& name, const Path& frames,
                              const std::string& peer) {
  const std::string source = FACEDIR_SOURCE;
  const std::string build = FACEDIR_BUILD;
  return nlohmann::json::parse(
      output_of({"unshare", "--map-root-user", "--net", "sh", "-c",
                 R"(ip link set lo up && exec "$@")", "sh", "taskset", "--cpu-list", "0", "env",
                 "PYTHONPATH=" + source + "/tests/support", build + "/python-benchmark/bin/python",
                 source + "/tools/bench/" + name, frames, peer, build}));
}

}  // namespace

std::optional<Path> webcam_frames() {
  const std::optional<std::string> clip = webcam_clip();
  if (!clip) return std::nullopt;
  Path frames = work_folder() / "frames.rgb";
  output_of({"ffmpeg", "-y", "-i", *clip, "-frames:v", std::to_string(kFrames), "-s", "640x480",
             "-f", "rawvideo", "-pix_fmt", "rgb24", frames});
  return frames;
}

double time_tracker(const Path& frames) {
  std::string bytes = read_file(frames, 1024);
  const cv::Mat all(480 * kFrames, 640, CV_8UC3, bytes.data());
  const Detector detector;
  cv::Mat frame;
  std::array<double, 9> totals{};
  for (double& total : totals) {
    VideoTracker tracker(detector);
    for (int number = 0; number < kFrames; ++number) {
      all.rowRange(480 * number, 480 * (number + 1)).copyTo(frame);
      total += time_of(1, [&] { tracker.update(frame, number / 30.0); });
    }
  }
  std::ranges::sort(totals);
  return totals[totals.size() / 2] / kFrames;
}

void fronts_section() {
  print_heading("Python and the browser, one core");
  const std::optional<Path> frames = webcam_frames();
  const auto peer = peer_model("face_landmarker_v2_with_blendshapes.task");
  if (!peer || !frames) return print_figure("without the clip or MediaPipe's model", "skipped");

  const nlohmann::json python = script_results("python_speed.py", *frames, *peer);
  print_comparison("Python, a tracked 640x480 frame", python["frame"], "MediaPipe",
                   python["peer frame"].get<double>());
  print_comparison("", python["frame"], "`VideoTracker::update` in C++", time_tracker(*frames));
  print_comparison("Python, `import` to first answer, beyond NumPy's import", python["start"],
                   "MediaPipe", python["peer start"].get<double>());

  const nlohmann::json page = script_results("browser_speed.py", *frames, *peer);
  print_comparison("Chromium, a tracked 640x480 frame, to the worker and back", page["frame"],
                   "MediaPipe on the CPU", page["peer frame"].get<double>());
  const double ours = page["download"];
  const double theirs = page["peer download"];
  fmt::print(
      "| the page's whole download, gzipped | {:.2f} MB | MediaPipe | {:.2f} MB | {:.3g}x |\n",
      ours / 1e6, theirs / 1e6, theirs / ours);
  print_figure("the wheel", fmt::format("{:.2f} MB", python["wheel"].get<double>() / 1e6));
}

}  // namespace facedir::bench
