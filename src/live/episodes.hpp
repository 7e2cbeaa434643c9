#pragma once

#include <map>
#include <string>
#include <vector>

#include "face/detection.hpp"
#include "live/gestures.hpp"

namespace facedir {

// A stretch of time for which one person did one thing.
struct Episode {
  // Within a tier a person's episodes never overlap, and those of `direction` leave no gap.
  enum class Tier { direction, gesture, facing };

  int face = 0;
  Tier tier = Tier::direction;
  std::string kind;  // a class, "uncertain" or "absent"; "nod" or "shake"; "facing-N"
  double start = 0;  // seconds
  double end = 0;
};
constexpr auto names_of(Episode::Tier /*tag*/) {
  return std::array{"direction", "gesture", "facing"};
}

struct Total {
  double seconds = 0;
  int count = 0;
};
using Totals = std::map<std::string, Total>;  // by kind

// Turns the frames of one video into episodes. A frame counts until the next one. A close call goes
// to the nearer direction, and a change that lasts under 0.2 s is none.
class EpisodeLog {
 public:
  // Without `keeps_episodes` there are only totals. Ids below `seats` are there even if never seen.
  explicit EpisodeLog(bool keeps_episodes = false, int seats = 0);

  // `facing` leads from a face's id to the id that it is turned toward.
  void add(const std::vector<Detection>& faces, double time,
           const std::vector<GestureSpan>& gestures = {}, const std::map<int, int>& facing = {});

  // `end` is when the last frame ends. The results below are complete only after this.
  void finish(double end);

  double length() const { return time_; }
  const std::map<int, Totals>& totals() const { return totals_; }     // by face
  const std::vector<Episode>& episodes() const { return episodes_; }  // by face, then by start

 private:
  struct Strand {
    Episode current;                      // it ends where the frames last agreed with it
    std::string latest;                   // the last frame's kind
    std::map<std::string, double> since;  // seconds of each other kind after that
  };

  Strand& strand(int face, Episode::Tier tier);
  void advance(double time);
  void close(const Episode& episode);

  bool keeps_episodes_;
  double time_ = 0;
  std::map<std::pair<int, Episode::Tier>, Strand> strands_;
  std::map<int, Episode> gestures_;  // each face's latest
  std::map<int, double> left_at_;    // for faces that have gone, and have no strand
  std::map<int, Totals> totals_;
  std::vector<Episode> episodes_;
};

}  // namespace facedir
