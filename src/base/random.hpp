#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace facedir {

// SplitMix64. Unlike the standard engines it costs nothing to seed, so every training example has
// its own stream and results do not depend on the number of threads; and unlike the standard
// distributions it gives the same numbers with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = next() ^ stream;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  float uniform(float low = 0, float high = 1) {
    return low + (high - low) * static_cast<float>(next() >> 40U) * 0x1p-24F;
  }
  float within(float limit) { return uniform(-limit, limit); }
  float log_uniform(float low, float high) { return low * std::pow(high / low, uniform()); }
  bool chance(float probability) { return uniform() < probability; }
  int below(std::size_t count) { return static_cast<int>(next() % count); }

  float normal(float deviation = 1) {
    const float radius = std::sqrt(-2 * std::log(1 - uniform()));
    return deviation * radius * std::cos(2 * std::numbers::pi_v<float> * uniform());
  }

  template <typename Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  template <typename Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace facedir
