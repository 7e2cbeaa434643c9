#include "live/swings.hpp"

#include <algorithm>
#include <cmath>

namespace facedir {
namespace {

constexpr float kLeastSwing = 5.2F;       // degrees; frames miss the very ends of a swing of 6°
constexpr double kShortestBeat = 0.1;     // seconds from one swing to the next: 4 Hz has 0.125
constexpr double kLongestBeat = 0.62;     // and 1 Hz has 0.5
constexpr double kLongestTransit = 0.38;  // from 15% to 85%, which at 1 Hz takes 0.25 to 0.35

}  // namespace

std::optional<SwingCounter::Run> SwingCounter::update(const Sample& sample) {
  samples_.push_back(sample);
  while (samples_.front().time < sample.time - 4 * kLongestBeat) samples_.pop_front();
  const std::vector<Swing> all = swings();
  const auto is_brisk = [](const Swing& swing) {
    return swing.end - swing.start <= kLongestTransit;
  };
  if (all.empty() || !is_brisk(all.back())) return std::nullopt;
  // A small swing shows only near its end, well after its middle.
  const float last_size = std::abs(all.back().to.angle() - all.back().from.angle());
  const double lateness = last_size < 2 * kLeastSwing ? 0.2 : 0;
  if (sample.time - all.back().middle > kLongestBeat + lateness) return std::nullopt;

  auto first = all.end() - 1;
  for (; first != all.begin() && is_brisk(first[-1]); --first) {
    const double beat = first->middle - first[-1].middle;
    // The middle of a swing that is still under way is yet to come.
    if (beat > kLongestBeat || (beat < kShortestBeat && first != all.end() - 1)) break;
  }
  const auto count = static_cast<int>(all.end() - first);
  const int counted = std::min(count, 3);
  Sample mean;
  for (auto swing = all.end() - counted; swing != all.end(); ++swing) {
    const float share =
        std::copysign(1.0F / static_cast<float>(counted), swing->to.angle() - swing->from.angle());
    mean.pose += share * (swing->to.pose - swing->from.pose);
    mean.flow += share * (swing->to.flow - swing->from.flow);
  }
  return Run{count, first->start, all.back().end, mean.angle(),
             mean.pose >= 3.5F && mean.flow >= 3.5F && mean.flow < 4 * mean.pose};
}

// From turning point to turning point; the last swing may be under way.
std::vector<SwingCounter::Swing> SwingCounter::swings() const {
  std::vector<Swing> found;
  std::size_t lowest = 0;
  std::size_t highest = 0;
  int sense = 0;
  for (std::size_t index = 1; index < samples_.size(); ++index) {
    const float angle = samples_[index].angle();
    if (sense <= 0 && angle <= samples_[lowest].angle()) lowest = index;
    if (sense >= 0 && angle >= samples_[highest].angle()) highest = index;
    if (sense <= 0 && angle - samples_[lowest].angle() >= kLeastSwing) {
      if (sense < 0) found.push_back(swing_between(highest, lowest));
      sense = 1;
      highest = index;
    } else if (sense >= 0 && samples_[highest].angle() - angle >= kLeastSwing) {
      if (sense > 0) found.push_back(swing_between(lowest, highest));
      sense = -1;
      lowest = index;
    }
  }
  if (sense != 0) {
    found.push_back(swing_between(std::min(lowest, highest), std::max(lowest, highest)));
  }
  return found;
}

SwingCounter::Swing SwingCounter::swing_between(std::size_t from, std::size_t to) const {
  const auto time_at = [&](float share) {
    const float start = samples_[from].angle();
    const auto progress = [&](std::size_t index) {
      return (samples_[index].angle() - start) / (samples_[to].angle() - start);
    };
    std::size_t before = to - 1;
    while (before > from && progress(before) >= share) --before;
    return std::lerp(samples_[before].time, samples_[before + 1].time,
                     (share - progress(before)) / (progress(before + 1) - progress(before)));
  };
  // A drift that led up to the swing is no part of it.
  const double earliest = time_at(0.85F) - kLongestBeat;
  while (samples_[from + 1].time < earliest &&
         std::abs(samples_[to].angle() - samples_[from + 1].angle()) >= kLeastSwing) {
    ++from;
  }
  return {samples_[from], samples_[to], time_at(0.15F), time_at(0.5F), time_at(0.85F)};
}

}  // namespace facedir
