#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "data/dataset.hpp"

namespace facedir {

// What is kept together when data is divided.
//   picture  nothing, as in the book: the same people are in every part
//   person   all the pictures of a person, so that the test is on strangers
//   time     stretches of a recording, whose neighbouring frames are near copies
enum class SplitBy { picture, person, time };
constexpr auto names_of(SplitBy /*tag*/) { return std::array{"picture", "person", "time"}; }

// Gives every sample a part: 60% for training, and 20% each for validation and the test, or
// without a test part 80% and 20%. Every class keeps a picture for training.
void assign_parts(Dataset& dataset, SplitBy by, bool with_test, std::uint64_t seed);

// For each sample, which of `count` groups its person is in. Throws if there are too few people.
std::vector<int> folds_by_person(const Dataset& dataset, int count, std::uint64_t seed);

// The name of a frame that `collect` records, and whether a data set is made of such.
int next_take(const Path& folder);  // one more than any below it
std::string recorded_frame_name(int take, int frame);
bool is_recording(const Dataset& dataset);

}  // namespace facedir
