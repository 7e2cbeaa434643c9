#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace facedir {

// Gives the boxes of successive frames ids that stay with people, by place, size and motion alone.
class Identities {
 public:
  struct Track {
    int id = 0;
    cv::Rect2f box;        // where it was last seen
    cv::Point2f path;      // where its centre should be by now
    cv::Point2f velocity;  // pixels a second
    double last_seen = 0;
    bool is_visible = true;
    bool is_crossing = false;  // near enough to another face that one may hide the other
  };

  // Moves the tracks on to `time`, and forgets those that have been missing too long.
  void advance(double time);

  // Where to look for a track's face now.
  cv::Rect2f expected_box(const Track& track) const;

  // The id for each of this frame's boxes.
  std::vector<int> assign(const std::vector<cv::Rect2f>& boxes);

  const std::vector<Track>& tracks() const { return tracks_; }

 private:
  void observe(Track& track, cv::Rect2f box) const;

  std::vector<Track> tracks_;
  int next_id_ = 0;
  double time_ = 0;
  float interval_ = 0;  // seconds since the frame before
};

}  // namespace facedir
