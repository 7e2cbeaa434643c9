#pragma once

#include <optional>
#include <vector>

#include "face/detection.hpp"

namespace facedir {

// Picks the one person who is in control, and stays with them.
class UserSelector {
 public:
  // Null while they are out of view.
  const Detection* pick(const std::vector<Detection>& faces, double time);

  // After the frame's sides have been multiplied by these.
  void rescale(Point factors);

 private:
  std::optional<Detection> last_;
  double last_seen_ = 0;
  std::vector<int> bystanders_;  // ids that were in view beside the user
};

}  // namespace facedir
