#pragma once

#include <vector>

#include "face/detection.hpp"
#include "model/model.hpp"

namespace facedir {

// Those of a photo's people who do not face the camera, or cannot be made out, largest first as in
// `faces`. Distant bystanders do not count, a close call goes to the nearer direction, and posing
// with the chin a little lowered passes.
std::vector<const Detection*> turned_away(const std::vector<Detection>& faces, Limits limits);

}  // namespace facedir
