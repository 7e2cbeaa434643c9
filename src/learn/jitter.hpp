#pragma once

#include <string>
#include <vector>

#include "learn/task.hpp"
#include "nn/descent.hpp"

namespace facedir {

// The class that each class becomes in a mirror. Empty if mirroring would mislead: a person's
// mirror image is not that person, and nothing is known of a user's own classes.
std::vector<int> mirror_classes(const std::vector<std::string>& classes, Task task);

// Mirrors (if `mirrored` is not empty), shifts, zooms, turns, masks and relights a 30x32 input.
Augmentation make_jitter(Input input, std::vector<int> mirrored, float strength = 1);

// Before `jitter`, examples are by this chance blended with a little of another, and so are their
// targets
// ("mixup"). Nothing else helps as much with strangers. `others` must outlive the result.
Augmentation with_mixup(const Examples& others, Augmentation jitter, float chance);

}  // namespace facedir
