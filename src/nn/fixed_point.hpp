#pragma once

#include <cstdint>
#include <vector>

#include "nn/layout.hpp"

namespace facedir {

// A relu network in 16-bit integers. AVX2 multiplies twice as many of those at once as floats, and
// the weights take half the cache. Values keep 12 bits, in steps of 1/128 up to 32: ample after
// batch normalisation.
class FixedPointNetwork {
 public:
  using Planes = std::vector<std::vector<std::int16_t>>;

  // Whether this processor has the instruction, and the network's layers suit it.
  static bool can_run(const Network& network);

  explicit FixedPointNetwork(const Network& network);

  // Keeps every second tap, since each multiplication takes a pair.
  static void pair_taps(Layout& layout);

  // `planes` are all of the layout's but the last, zero at first; that one is `outputs`.
  void run(const float* inputs, const Layout& layout, Planes& planes, float* outputs) const;

 private:
  struct PackedLayer {
    // A row per pair of inputs, in which each 32-bit word holds a unit's two weights.
    Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> weights;
    Row scale;  // from an integer sum to an output
    Row bias;
  };
  std::vector<PackedLayer> layers_;
};

}  // namespace facedir
