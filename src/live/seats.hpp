#pragma once

#include <map>
#include <vector>

#include "live/head.hpp"

namespace facedir {

// Gives the tracks of a whole video to a known number of people who keep their places before a
// fixed camera. Seats count from the picture's left.
class Seats {
 public:
  void observe(const std::vector<Head>& heads, Box frame, double time);
  void settle(int count);

  // After `settle`: from a track's id to its seat. A passer-by has none.
  const std::map<int, int>& of_tracks() const { return seats_; }

  // Likewise for one frame, in which each seat goes to the nearest of those who claim it.
  std::map<int, int> in_frame(const std::vector<Head>& heads) const;

 private:
  struct Track {
    Eigen::Array3d sums = Eigen::Array3d::Zero();  // x, y and size, as shares of the frame's width
    int frames = 0;
    double first = 0;
    double last = 0;

    double size() const { return sums[2] / frames; }
    double distance(const Track& other) const {  // in sizes of that face
      return (sums / frames - other.sums / other.frames).matrix().norm() / other.size();
    }
  };

  std::map<int, Track> tracks_;
  std::vector<Track> places_;
  std::map<int, int> seats_;
};

}  // namespace facedir
