#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "nn/matrix.hpp"

namespace facedir {

// A data set read into a network's inputs.
struct EncodedSet {
  Input input = Input::frame;
  Dataset data;
  Matrix inputs;  // a row per sample
  std::vector<std::uint64_t> fingerprints;
  std::vector<char> has_input;  // 0 where no face was found

  // The samples of one part that have an input.
  std::vector<int> rows(Part part) const;
};

// Told how many of how many are done, from any thread.
using CountCallback = std::function<void(std::size_t done, std::size_t total)>;

// Throws if a picture cannot be read.
EncodedSet encode_set(Dataset data, Input input, int threads, const CountCallback& progress = {});

}  // namespace facedir
