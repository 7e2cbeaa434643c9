#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "learn/input_encoder.hpp"

namespace facedir {

// A data set read into a network's inputs.
struct EncodedSet {
  Encoding encoding;
  Dataset data;
  Matrix inputs;  // a row per sample
  std::vector<std::uint64_t> fingerprints;
  std::vector<char> has_input;  // 0 where no face was found
  bool uses_angles = false;     // for soft labels

  Input input() const { return input_of(encoding); }

  // The samples of one part that have an input.
  std::vector<int> rows(Part part) const;
};

// Told how many of how many are done, from any thread.
using CountCallback = std::function<void(std::size_t done, std::size_t total)>;

// Throws if a picture cannot be read.
EncodedSet encode_set(Dataset data, const Encoding& encoding, int threads,
                      const CountCallback& progress = {});

}  // namespace facedir
