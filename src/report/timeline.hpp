#pragma once

#include <map>
#include <string>
#include <vector>

#include "live/episodes.hpp"
#include "report/plot.hpp"

namespace facedir {

// A video's angles, at as much detail as a page can show, in memory that does not grow with its
// length. Each stretch of time keeps its least and greatest angle, so that no glance is lost.
class Timeline {
 public:
  void add(const std::vector<Detection>& faces, double time);

  // A plot for each of the people who are seen longest, with their episodes above their angles.
  std::string html(const EpisodeLog& log) const;

 private:
  using Range = std::pair<cv::Point2d, cv::Point2d>;  // the least and the greatest: time, degrees
  using Trace = std::map<long, Range>;                // by stretch

  void add(Trace& trace, cv::Point2d point) const;
  Series series_of(const std::string& name, const Trace& trace) const;

  double stretch_ = 1.0 / 16;                   // seconds
  std::map<int, std::array<Trace, 2>> traces_;  // by face: yaw and pitch
};

// "1:02:03", or "2:03".
std::string clock_text(double seconds);

}  // namespace facedir
