#include "live/identities.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace facedir {
namespace {

constexpr double kMemory = 2;  // seconds for which a missing face keeps its id

// In face sizes.
float mismatch(const Identities::Track& track, Box box) {
  const float size = track.box.size();
  return (box.centre() - track.path).length() / size +
         1.5F * std::abs(std::log(box.size() / size)) + (track.is_visible ? 0 : 0.2F);
}

}  // namespace

void Identities::advance(double time) {
  interval_ = static_cast<float>(std::clamp(time - time_, 0.0, 1.0));
  time_ = time;
  std::erase_if(tracks_, [&](const Track& track) {
    return !track.is_visible && std::abs(time - track.last_seen) > kMemory;
  });
  for (Track& track : tracks_) {
    track.is_crossing = std::ranges::any_of(tracks_, [&](const Track& other) {
      return &other != &track && (track.is_visible || other.is_visible) &&
             (other.path - track.path).length() < 0.55F * (other.box.size() + track.box.size());
    });
  }
  for (Track& track : tracks_) {
    // A face behind another walks on; one that is lost in the open has more likely turned away.
    if (!track.is_visible && !track.is_crossing) track.velocity *= std::exp(-interval_ / 0.3F);
    track.path += track.velocity * interval_;
  }
}

Box Identities::expected_box(const Track& track) const {
  if (track.is_visible) return track.box.moved(track.velocity * interval_);
  return Box::around(track.path, track.box.width, track.box.height);
}

std::vector<int> Identities::assign(const std::vector<Box>& boxes) {
  constexpr float kFurthest = 1.6F;
  std::vector<std::tuple<float, std::size_t, std::size_t>> pairs;
  for (std::size_t track = 0; track < tracks_.size(); ++track) {
    for (std::size_t box = 0; box < boxes.size(); ++box) {
      const float cost = mismatch(tracks_[track], boxes[box]);
      if (cost < kFurthest) pairs.emplace_back(cost, track, box);
    }
    tracks_[track].is_visible = false;
  }
  std::ranges::sort(pairs);
  std::vector<int> ids(boxes.size(), -1);
  for (const auto& [cost, track, box] : pairs) {
    if (tracks_[track].is_visible || ids[box] >= 0) continue;
    observe(tracks_[track], boxes[box]);
    ids[box] = tracks_[track].id;
  }
  for (std::size_t box = 0; box < boxes.size(); ++box) {
    if (ids[box] >= 0) continue;
    ids[box] = next_id_++;
    tracks_.push_back({ids[box], boxes[box], boxes[box].centre(), {}, time_});
  }
  return ids;
}

void Identities::rescale(Point factors) {
  for (Track& track : tracks_) {
    track.box = track.box.scaled(factors);
    track.path = {track.path.x * factors.x, track.path.y * factors.y};
    track.velocity = {track.velocity.x * factors.x, track.velocity.y * factors.y};
  }
}

// While faces cross, each box is pulled toward the other face, so the path trusts it much less.
void Identities::observe(Track& track, Box box) const {
  const float settling = track.is_crossing ? 0.35F : 0.05F;  // seconds
  const float gain = 1 - std::exp(-interval_ / settling);
  const Point surprise = box.centre() - track.path;
  const bool is_back = time_ - track.last_seen > 1.5 * interval_;
  track.path += surprise * (is_back && !track.is_crossing ? 1 : gain);
  if (interval_ > 0 && !is_back)
    track.velocity += surprise * (gain * gain / (2 - gain) / interval_);
  track.box = box;
  track.last_seen = time_;
  track.is_visible = true;
}

}  // namespace facedir
