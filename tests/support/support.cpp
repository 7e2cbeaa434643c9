#include "support/support.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <opencv2/imgproc.hpp>
#include <sstream>
#include <thread>

#include "base/error.hpp"
#include "media/picture.hpp"

namespace facedir::test {

// OpenCV's thread pool is not built for the thread sanitizer.
[[maybe_unused]] const bool kIsSerial = (cv::setNumThreads(0), true);

Path project_folder() { return FACEDIR_SOURCE; }
Path samples_folder() { return project_folder() / "datasets/samples"; }

Path data_folder() {
  const char* named = std::getenv("FACEDIR_DATA");
  return named != nullptr ? named : project_folder() / "datasets";
}

Path sample_path(const std::string& direction, int number) {
  return samples_folder() / direction / fmt::format("{}{:02}.jpg", direction, number);
}

cv::Mat sample(const std::string& direction, int number) {
  return read_picture(sample_path(direction, number)).pixels;
}

TempFolder::TempFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "facedir-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make {}", pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

std::string TempFolder::write(const std::string& name, std::string_view bytes) const {
  create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string TempFolder::write(const std::string& name, const cv::Mat& picture) const {
  return write(name, encode_picture(picture, Path(name).extension()));
}

std::string contents(const Path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<nlohmann::json> Finished::rows() const {
  std::vector<nlohmann::json> result;
  for (const std::string& line : lines_of(out)) result.push_back(nlohmann::json::parse(line));
  return result;
}

Process::Process(const Words& command, const Words& environment) {
  Words words{"env"};
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "XDG_CONFIG_HOME"}) {
    words.insert(words.end(), {"-u", name});
  }
  words.push_back("HOME=" + folder_.path().string());
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (folder_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, (folder_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  const int fault = posix_spawnp(&id_, "env", &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (fault != 0) throw Error("cannot start {}", command.front());
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGTERM);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const { kill(id_, number); }

Finished Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  Finished result{WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), out_so_far(),
                  err_so_far()};
  // A sanitizer's exit status of 1 could pass for an expected failure.
  const bool is_clean = !has(result.err, "Sanitizer") && !has(result.err, "runtime error:");
  CHECK_MESSAGE(is_clean, result.err);
  return result;
}

Words facedir_command(Words arguments) {
  arguments.insert(arguments.begin(), FACEDIR_BUILD "/facedir");
  return arguments;
}

Finished facedir(const Words& arguments, const Words& environment) {
  return Process(facedir_command(arguments), environment).wait();
}

Words shell_command(const std::string& script, const Words& arguments) {
  Words command{"bash", "-o", "pipefail", "-c", "PATH=$0:$PATH\n" + script, FACEDIR_BUILD};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

Finished shell(const std::string& script, const Words& arguments) {
  return Process(shell_command(script, arguments)).wait();
}

void wait_until(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 6000; ++attempt) {
    if (condition()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  FAIL("waited a minute in vain");
}

void paste_head(cv::Mat& picture, const cv::Mat& portrait, cv::Point2f at, float scale) {
  const cv::Point2f middle = cv::Point2f(cv::Point(portrait.size())) / 2;
  cv::Mat oval = cv::Mat::zeros(portrait.size(), CV_8U);
  cv::ellipse(oval, {middle, {0.95F * middle.x, 1.3F * middle.y}, 0}, 255, cv::FILLED);
  const cv::Matx23f placing(scale, 0, at.x - scale * middle.x, 0, scale, at.y - scale * middle.y);
  cv::Mat head;
  cv::Mat mask;
  cv::warpAffine(portrait, head, placing, picture.size());
  cv::warpAffine(oval, mask, placing, picture.size());
  head.copyTo(picture, mask > 127);
}

cv::Mat empty_room(cv::Size size) {
  cv::Mat room(size, CV_8U, cv::Scalar(70));
  room.rowRange(size.height * 4 / 5, size.height) = 45;
  return room;
}

std::string write_clip(const std::string& path, const std::vector<cv::Mat>& frames, double rate) {
  {
    std::ofstream raw(path + ".raw", std::ios::binary);
    for (const cv::Mat& frame : frames) raw << std::string_view(frame.ptr<char>(), frame.total());
  }
  const Finished made = shell(
      R"(ffmpeg -v error -f rawvideo -pix_fmt gray -s "$2" -r "$3" -i "$1.raw" -preset veryfast )"
      R"(-crf 18 -pix_fmt yuv420p "$1" && rm "$1.raw")",
      {path, fmt::format("{}x{}", frames[0].cols, frames[0].rows), std::to_string(rate)});
  REQUIRE_MESSAGE(made.status == 0, made.err);
  return path;
}

Finished classify_video(const std::string& path, const Words& more) {
  Words words{"classify", path, "--format", "jsonl"};
  words.insert(words.end(), more.begin(), more.end());
  return facedir(words);
}

std::string remade(const std::string& from, const std::string& options, const std::string& to) {
  const Finished made = shell("ffmpeg -v error -i \"$1\" " + options + " \"$2\"", {from, to});
  REQUIRE_MESSAGE(made.status == 0, made.err);
  return to;
}

std::vector<cv::Mat> act_out(const std::vector<std::pair<std::string, int>>& script) {
  std::vector<cv::Mat> frames;
  for (const auto& [direction, count] : script) {
    cv::Mat frame = empty_room({240, 180});
    if (!direction.empty()) paste_head(frame, sample(direction), {120, 90}, 1.4F);
    frames.insert(frames.end(), count, frame);
  }
  return frames;
}

}  // namespace facedir::test
