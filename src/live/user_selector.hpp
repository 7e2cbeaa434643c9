#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <vector>

#include "live/head.hpp"

namespace facedir {

// Picks the one person who is in control, and stays with them, unless they turn out to be a
// portrait: a face that never turns gives way to one that moves.
class UserSelector {
 public:
  // `heads` come largest first. Null while the user is out of view.
  const Head* pick(const std::vector<Head>& heads, double time);

  // Whether the last pick was somebody else, rather than the user or a face in their seat.
  bool is_newcomer() const { return is_newcomer_; }

  // Lets the largest face take over, if the user is out of view.
  void vacate() { last_seen_ = -INFINITY; }

  // After the frame's sides have been multiplied by these.
  void rescale(Point factors);

 private:
  // A face's signs of life.
  struct Activity {
    double first_seen = 0;
    double last_seen = 0;
    Point aim;       // smoothed
    Point last_aim;  // at its last turn
    Point last_place;
    float travel = 0;  // degrees turned in all
    double last_turned = 0;
    double last_moved = -INFINITY;  // or walked
    bool is_bystander = false;      // it was in view beside the user

    bool seems_portrait(double time) const;
  };

  void watch(const std::vector<Head>& heads, double time);
  bool is_in_the_seat(const Head& head) const;
  const Head* successor(const std::vector<Head>& heads, double time) const;
  const Head* challenger(const std::vector<Head>& heads, const Head& user, double time);

  std::map<int, Activity> activities_;
  std::optional<Head> last_;
  double last_seen_ = 0;
  float last_travel_ = 0;
  bool was_portrait_ = false;
  bool is_newcomer_ = false;
  std::optional<int> displaced_;  // taken for a portrait, perhaps wrongly
};

}  // namespace facedir
