#include <fmt/format.h>

#include "harness.hpp"
#include "media/picture.hpp"

namespace facedir::bench {
namespace {

// `distinct` scenes as JPEG files, and links to them up to `count`.
std::string photo_folder(cv::Size size, int distinct, int count) {
  const Path folder = work_folder() / fmt::format("photos-{}", size.width);
  make_folder(folder);
  const auto name = [&](int number) { return folder / fmt::format("{}.jpg", number); };
  for (int number = 0; number < count; ++number) {
    if (number < distinct) write_file(name(number), encode_picture(scene(size, number), ".jpg"));
    if (number >= distinct) create_hard_link(name(number % distinct), name(number));
  }
  return folder;
}

// H.264 at 30 frames a second, of a scene that sways; its first 300 frames are then repeated.
std::string clip(cv::Size size, int frames) {
  const std::string stem = work_folder() / fmt::format("clip-{}", size.width);
  if (!exists(Path(stem + ".mp4"))) {
    write_file(stem + ".jpg", encode_picture(scene(size + cv::Size(40, 0), 2), ".jpg"));
    output_of(
        {"ffmpeg", "-i", stem + ".jpg", "-vf",
         fmt::format("loop=-1:1,setpts=N/30/TB,crop={}:{}:20+20*sin(t*2):0,noise=alls=4:allf=t",
                     size.width, size.height),
         "-r", "30", "-frames:v", "300", "-preset", "superfast", "-pix_fmt", "yuv420p",
         stem + ".mp4"});
  }
  std::string path = fmt::format("{}-{}.mp4", stem, frames);
  output_of({"ffmpeg", "-y", "-stream_loop", "-1", "-i", stem + ".mp4", "-c", "copy", "-frames:v",
             std::to_string(frames), path});
  return path;
}

void print_cost(const std::string& what, const Words& command, int status = 0) {
  double megabytes = 0;
  const double time = time_of(1, [&] { megabytes = peak_megabytes(command, status); });
  print_figure(what, fmt::format("{}, {:.0f} MB", shown(time), megabytes));
}

}  // namespace

void pictures_section() {
  print_heading("Commands on pictures, whole process");
  const std::string small = photo_folder({640, 480}, 20, 2000);
  const std::string one = small + "/0.jpg";
  const Words bare{peer_program("bare_imread").value(), one};
  compare_processes("`classify`, one 640x480 JPEG", 41, {"facedir", "classify", one},
                    "only `cv::imread`", bare);
  compare_processes("the same with `classic`", 41,
                    {"facedir", "classify", one, "--model", "classic"}, "only `cv::imread`", bare);
  const std::string large = photo_folder({4000, 3000}, 3, 60);
  const auto yunet = peer_model("face_detection_yunet_2022mar.onnx");
  for (const auto& [what, folder] : {std::pair{"`classify`, 60 JPEGs of 12 megapixels", large},
                                     {"`classify`, 2,000 JPEGs of 640x480", small}}) {
    compare_processes(
        what, folder == large ? 3 : 1, {"facedir", "classify", folder},
        "`cv::imread` and YuNet, same cores",
        yunet ? Words{peer_program("imread_yunet").value(), *yunet, folder} : Words{});
  }
  compare_processes("the same, two threads", 3, {"facedir", "classify", small, "--threads", "2"},
                    "one thread", {"facedir", "classify", small, "--threads", "1"});
  print_cost("`eval --report`, the course's test list",
             {"facedir", "eval", course_list("test2"), "--model", "classic", "--report",
              work_folder() / "report"});
  print_cost("`inspect --weights`",
             {"facedir", "inspect", "classic", "--weights", work_folder() / "weights.png"});
  print_cost("`export general`",
             {"facedir", "export", "general", "--onnx", work_folder() / "general.onnx"});
}

void video_section() {
  print_heading("Commands on video, whole process");
  const std::string large = clip({1920, 1080}, 600);
  compare_processes("`classify`, 600 frames of 1080p", 3,
                    {"facedir", "classify", large, "--format", "jsonl"}, "only decoding",
                    {peer_program("bare_decode").value(), large});
  const std::string usual = clip({640, 480}, 900);
  compare_processes("`webcam --events`, 900 frames of 640x480", 3,
                    {"facedir", "webcam", usual, "--no-window", "--events"}, "only decoding",
                    {peer_program("bare_decode").value(), usual});
  const std::string recording = work_folder() / "recording";
  print_cost("`collect`, five classes from that file",
             {"facedir", "collect", recording, "--source", usual, "--no-window"});
  print_cost("`train` on that recording",
             {"facedir", "train", recording, "--output", work_folder() / "model"});
}

void scale_section() {
  print_heading("Ten times the usual size: time and peak memory");
  for (const int count : {10'000, 100'000}) {
    print_cost(fmt::format("`classify --model classic`, {} files", count),
               {"facedir", "classify", small_pictures(count), "--model", "classic"});
  }
  for (const int count : {2000, 20'000}) {
    print_cost(fmt::format("`train`, 20 epochs, {} pictures", count),
               {"facedir", "train", small_pictures(count), "--input", "frame", "--epochs", "20",
                "--patience", "0", "--output", work_folder() / "model"});
  }
  for (const int frames : {10'800, 108'000}) {
    print_cost(fmt::format("`webcam`, {} frames of 320x240", frames),
               {"facedir", "webcam", clip({320, 240}, frames), "--no-window", "--format", "jsonl"});
  }
  const Path huge = work_folder() / "huge.png";
  write_file(huge, encode_picture(cv::Mat::zeros(16000, 16000, CV_8U), ".png"));
  print_cost("refusing a picture of 256 megapixels", {"facedir", "classify", huge}, 1);
  resize_file(huge, 300U << 20U);
  print_cost("refusing a model of 300 MB", {"facedir", "inspect", huge}, 1);
}

}  // namespace facedir::bench
