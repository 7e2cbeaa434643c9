#pragma once

#include <map>

#include "face/angles.hpp"

namespace facedir {

// The pose that a head is most often near. Unlike a mean or a median, it is not pulled by the time
// spent looking elsewhere. Its memory is bounded.
class UsualPose {
 public:
  void add(Angles angles);
  void add(const UsualPose& other);
  Angles result() const;  // 0 if there was none

 private:
  // By cells of yaw and pitch: the sums of the three angles, and their count.
  std::map<std::pair<long, long>, Eigen::Array4d> cells_;
};

}  // namespace facedir
