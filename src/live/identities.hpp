#pragma once

#include <vector>

#include "image/geometry.hpp"

namespace facedir {

// Gives the boxes of successive frames ids that stay with people, by place, size and motion alone.
class Identities {
 public:
  struct Track {
    int id = 0;
    Box box;         // where it was last seen
    Point path;      // where its centre should be by now
    Point velocity;  // pixels a second
    double last_seen = 0;
    bool is_visible = true;
    bool is_crossing = false;  // near enough to another face that one may hide the other
  };

  // Moves the tracks on to `time`, and forgets those that have been missing too long.
  void advance(double time);

  // Where to look for a track's face now.
  Box expected_box(const Track& track) const;

  // The id for each of this frame's boxes.
  std::vector<int> assign(const std::vector<Box>& boxes);

  // After the frame's sides have been multiplied by these.
  void rescale(Point factors);

  // Its id is not used again.
  void forget(int id) {
    std::erase_if(tracks_, [&](const Track& track) { return track.id == id; });
  }

  const std::vector<Track>& tracks() const { return tracks_; }
  double time() const { return time_; }

 private:
  void observe(Track& track, Box box) const;

  std::vector<Track> tracks_;
  int next_id_ = 0;
  double time_ = 0;
  float interval_ = 0;  // seconds since the frame before
};

}  // namespace facedir
