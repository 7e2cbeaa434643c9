#pragma once

#include <chrono>
#include <optional>

#include "desktop/activity_picture.hpp"
#include "desktop/dashboard.hpp"
#include "face/recogniser.hpp"

namespace facedir {

// The dashboard's window. Without an X display, OpenCV's window would abort the process.
class Preview {
 public:
  enum class Request { none, quit, recentre, calibrate };

  Preview(const Recogniser& recogniser, const std::string& model_name, bool mirrored,
          const std::string& more_keys);
  Preview(const Preview&) = delete;
  Preview& operator=(const Preview&) = delete;
  ~Preview();

  // For `collect`: the panel shows the class that is being recorded instead of any answer.
  void set_recording(Recording recording) { dashboard_.recording = std::move(recording); }

  void set_prompt(const std::optional<Prompts::Step>& step) { dashboard_.prompt = step; }

  // `subject` is one of `faces`, or null.
  Request show(const cv::Mat& frame, const std::vector<Detection>& faces, const Detection* subject);

 private:
  const Recogniser& recogniser_;
  Dashboard dashboard_;
  std::optional<ActivityPicture> activity_;  // for a 960-input model
  std::optional<std::chrono::steady_clock::time_point> last_shown_;
  double mean_interval_ = 0;  // seconds
};

}  // namespace facedir
