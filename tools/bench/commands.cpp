#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "data/dataset.hpp"
#include "harness.hpp"
#include "media/picture.hpp"
#include "system/parallel.hpp"

namespace facedir::bench {
namespace {

std::string list_of(const std::string& name, const std::set<Path>& paths) {
  std::string text;
  for (const Path& path : paths) text += path.string() + '\n';
  const Path list = work_folder() / (name + ".list");
  write_file(list, text);
  return list;
}

// `distinct` scenes as JPEG files, and links to them up to `count`.
std::string photo_list(cv::Size size, int distinct, int count) {
  const std::string stem = fmt::format("photos-{}-{}", size.width, count);
  const auto name = [&](int number) {
    return work_folder() / fmt::format("{}-{}.jpg", stem, number);
  };
  std::set<Path> paths;
  for (int number = 0; number < count; ++number) {
    if (number < distinct) write_file(name(number), encode_picture(scene(size, number), ".jpg"));
    if (number >= distinct) create_hard_link(name(number % distinct), name(number));
    paths.insert(name(number));
  }
  return list_of(stem, paths);
}

std::optional<std::string> crowd_list() {
  if (!exists(data_folder() / "wider.csv")) return std::nullopt;
  const Dataset rows = load_dataset(data_folder() / "wider.csv").only(Part::test);
  std::set<Path> paths;
  for (const Sample& row : rows.samples) paths.insert(row.path);
  return exists(*paths.begin()) ? std::optional(list_of("crowds", paths)) : std::nullopt;
}

void compare_with_yunet(const std::string& what, const std::string& list, int threads,
                        bool with_pose) {
  const std::string count = std::to_string(threads);
  Words peer{peer_program("imread_yunet").value_or(""), count, list,
             peer_model("yunet_s_dynamic.onnx").value_or("")};
  if (with_pose) peer.push_back(peer_model("fsanet-1x1-iter-688590.onnx").value_or(""));
  compare_processes(
      what, 3, {"facedir", "classify", list, "--threads", count},
      with_pose ? "`cv::imread`, YuNet 2023 and FSA-Net" : "`cv::imread` and YuNet 2023",
      std::ranges::count(peer, "") > 0 ? Words{} : peer);
}

// H.264 at 30 frames a second, of a scene that sways by so many pixels, up to 20; its first 300
// frames are then repeated.
std::string clip(cv::Size size, int frames, int sway = 20) {
  const std::string stem = work_folder() / fmt::format("clip-{}-{}", size.width, sway);
  if (!exists(Path(stem + ".mp4"))) {
    write_file(stem + ".jpg", encode_picture(scene(size + cv::Size(40, 0), 2), ".jpg"));
    output_of(
        {"ffmpeg", "-i", stem + ".jpg", "-vf",
         fmt::format("loop=-1:1,setpts=N/30/TB,crop={}:{}:20+{}*sin(t*2):0,noise=alls=4:allf=t",
                     size.width, size.height, sway),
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
  const std::string one = work_folder() / "one.jpg";
  write_file(one, encode_picture(scene({640, 480}, 0), ".jpg"));
  const Words bare{peer_program("bare_imread").value(), one};
  compare_processes("`classify`, one 640x480 JPEG", 41, {"facedir", "classify", one},
                    "only `cv::imread`", bare);
  compare_processes("the same with `classic`", 41,
                    {"facedir", "classify", one, "--model", "classic"}, "only `cv::imread`", bare);
  if (const auto crowds = crowd_list()) {
    compare_with_yunet("`classify`, the 339 test photos of `wider.csv`, one thread", *crowds, 1,
                       true);
  }
  compare_with_yunet("`classify`, 60 JPEGs of 12 megapixels, all cores",
                     photo_list({4000, 3000}, 3, 60), available_threads(), false);
  const std::string small = photo_list({640, 480}, 20, 1000);
  compare_with_yunet("`classify`, 1,000 JPEGs of 640x480, all cores", small, available_threads(),
                     true);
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
  const auto compare_decoding = [](const std::string& what, const std::string& file) {
    compare_processes(what, 3, {"facedir", "classify", file, "--format", "jsonl"}, "only decoding",
                      {peer_program("bare_decode").value(), file});
  };
  compare_decoding("`classify`, 600 frames of 1080p", clip({1920, 1080}, 600));
  if (const std::optional<std::string> real = webcam_clip()) {
    const std::string enlarged = work_folder() / "enlarged.mp4";
    output_of({"ffmpeg", "-i", *real, "-vf", "scale=1920:-2,crop=1920:1080,setsar=1", "-frames:v",
               "600", "-preset", "veryfast", enlarged});
    compare_decoding("the same on the real clip", enlarged);
  }
  const std::string usual = clip({640, 480}, 900);
  compare_processes("`webcam --events`, 900 frames of 640x480", 3,
                    {"facedir", "webcam", usual, "--no-window", "--events"}, "only decoding",
                    {peer_program("bare_decode").value(), usual});
  const std::string interview = clip({640, 480}, 18'000);
  compare_processes("`classify --people 1 --centre auto --report`, ten minutes of 640x480", 1,
                    {"facedir", "classify", interview, "--people", "1", "--centre", "auto",
                     "--report", work_folder() / "interviews"},
                    "plain `classify`", {"facedir", "classify", interview});
  const std::string recording = work_folder() / "recording";
  print_cost("`collect`, five classes from that file",
             {"facedir", "collect", recording, "--source", usual, "--no-window", "--seconds", "1.5",
              "--pause", "0.4"});
  print_cost("`train` on that recording",
             {"facedir", "train", recording, "--output", work_folder() / "model"});
}

void native_section() {
  print_heading("The packaged build beside one for this processor alone, one thread");
  const std::string native = FACEDIR_BUILD "/native/facedir";
  const auto compare = [&](const std::string& what, Words command) {
    command.insert(command.end(), {"--threads", "1"});
    Words peer = command;
    peer[0] = native;
    compare_processes(what, 7, command, "`-DFACEDIR_NATIVE=ON`",
                      exists(Path(native)) ? peer : Words{});
  };
  compare("`classify`, 200 JPEGs of 640x480",
          {"facedir", "classify", photo_list({640, 480}, 20, 200)});
  const Words train{
      "facedir", "train", course_list("train"), "--validation",         course_list("test1"),
      "--input", "frame", "--output",           work_folder() / "model"};
  compare("`train`, the default recipe", train);
  Words book = train;
  book.insert(book.end(), {"--recipe", "book", "--epochs", "1000", "--patience", "0"});
  compare("1,000 book epochs", book);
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
    print_cost(
        fmt::format("`webcam`, {} frames of 320x240", frames),
        {"facedir", "webcam", clip({320, 240}, frames, 0), "--no-window", "--format", "jsonl"});
    print_cost(fmt::format("`classify --people 1 --report`, {} frames of 320x240", frames),
               {"facedir", "classify", clip({320, 240}, frames, 0), "--people", "1", "--report",
                work_folder() / "long"});
  }
  const Path interviews = work_folder() / "interviews-of-ten-minutes";
  const std::string interview = clip({320, 240}, 18'000, 0);
  const Words report{"facedir",  "classify", interviews,
                     "--people", "1",        "--centre",
                     "auto",     "--report", work_folder() / "thirty"};
  make_folder(interviews);
  for (int count = 1; count <= 30; ++count) {
    std::filesystem::create_hard_link(interview, interviews / fmt::format("{}.mp4", count));
    if (count % 27 != 3) continue;
    print_cost(fmt::format("`classify --report`, {} ten-minute videos of 320x240", count), report);
  }
  print_cost("plain `classify`, those 30", {"facedir", "classify", interviews});
  const Path huge = work_folder() / "huge.png";
  write_file(huge, encode_picture(cv::Mat::zeros(16000, 16000, CV_8U), ".png"));
  print_cost("refusing a picture of 256 megapixels", {"facedir", "classify", huge}, 1);
  resize_file(huge, 300U << 20U);
  print_cost("refusing a model of 300 MB", {"facedir", "inspect", huge}, 1);
}

}  // namespace facedir::bench
