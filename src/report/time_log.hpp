#pragma once

#include <map>
#include <string>
#include <vector>

#include "face/detection.hpp"

namespace facedir {

// How long each track of a video spent in each direction. A frame counts until the next one.
class TimeLog {
 public:
  explicit TimeLog(std::vector<std::string> classes) : classes_(std::move(classes)) {}

  void add(const std::vector<Detection>& faces, double time);

  // A table of seconds, a line at a time. `end` is when the last frame ends.
  std::vector<std::string> finish(const std::string& source, double end);

 private:
  std::vector<std::string> classes_;
  std::map<int, std::vector<double>> seconds_;  // for each class, then uncertain
  std::vector<double*> running_;
  std::optional<double> start_;
  double last_time_ = 0;
};

}  // namespace facedir
