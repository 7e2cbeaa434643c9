#pragma once

#include <sys/types.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "face/recogniser.hpp"
#include "media/picture.hpp"
#include "support/core.hpp"
#include "system/files.hpp"

namespace facedir::test {

// For reading only.
inline cv::Mat grey_mat(const ImageView& view) {
  return {view.height, view.width, CV_8U, const_cast<uchar*>(view.data),
          static_cast<std::size_t>(view.stride)};
}

Path project_folder();
Path samples_folder();
Path data_folder();  // $FACEDIR_DATA, or datasets/

// A committed sample, such as sample("left"), as grey pixels.
Path sample_path(const std::string& direction, int number = 1);
cv::Mat sample(const std::string& direction, int number = 1);

// The faces that a model finds in a picture, with boxes in the pixels of its file.
inline std::vector<Detection> recognise(const Recogniser& recogniser, const Picture& picture,
                                        Recogniser::Scratch& scratch) {
  return recogniser.recognise(view_of(picture.pixels), scratch, picture.reduction);
}

// Removed with its contents at the end of the test.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const Path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

  // These make the folders on the way, and return the full path.
  std::string write(const std::string& name, std::string_view bytes) const;
  std::string write(const std::string& name, const cv::Mat& picture) const;

 private:
  Path path_;
};

std::string contents(const Path& path);
Words lines_of(const std::string& text);

struct Finished {
  int status = 0;  // negative: killed by that signal
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
  std::vector<nlohmann::json> rows() const;  // of JSON Lines
};

// A program with no display and a home folder of its own, unless `environment` gives others.
class Process {
 public:
  explicit Process(const Words& command, const Words& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  std::string out_so_far() const { return contents(folder_ / "out"); }
  std::string err_so_far() const { return contents(folder_ / "err"); }
  Finished wait();

 private:
  TempFolder folder_;
  pid_t id_ = 0;
};

Words facedir_command(Words arguments);
Finished facedir(const Words& arguments, const Words& environment = {});

// A bash script in which `facedir` is the program under test and $1... are the arguments.
Words shell_command(const std::string& script, const Words& arguments = {});
Finished shell(const std::string& script, const Words& arguments = {});

// Polls until `condition` holds; fails the test if it never does.
void wait_until(const std::function<bool()>& condition);

// A sample's head, `scale` times its own size, with its centre at `at` in a grey picture.
void paste_head(cv::Mat& picture, const cv::Mat& portrait, cv::Point2f at, float scale);
cv::Mat empty_room(cv::Size size);

// Writes a video of grey frames, and returns its path.
std::string write_clip(const std::string& path, const std::vector<cv::Mat>& frames,
                       double rate = 25);

// Runs FFmpeg on a file with these options, and returns `to`.
std::string remade(const std::string& from, const std::string& options, const std::string& to);

// With rows as JSON Lines.
Finished classify_video(const std::string& path, const Words& more = {});

// Frames in which one head holds each direction for a count of frames; "" is nobody.
std::vector<cv::Mat> act_out(const std::vector<std::pair<std::string, int>>& script);

}  // namespace facedir::test
