#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "face/detection.hpp"
#include "live/prompts.hpp"

namespace facedir {

struct Recording {
  std::vector<std::string> classes;
  std::vector<int> saved;  // pictures of each
  std::size_t current = 0;
};

// What the window shows for one frame.
struct Dashboard {
  std::string model;
  std::vector<std::string> classes;
  std::string keys;  // the line that lists them
  bool mirrored = false;

  cv::Mat frame;  // BGR
  std::vector<Detection> faces;
  const Detection* subject = nullptr;  // whose outputs the panel shows
  cv::Mat network_input;               // float grey in [0,1]; may be empty
  double frame_rate = 0;
  std::optional<Prompts::Step> prompt;
  cv::Mat activity;  // from ActivityPicture; may be empty
  std::optional<Recording> recording;
};

cv::Mat draw_dashboard(const Dashboard& dashboard);

}  // namespace facedir
