#include "live/episodes.hpp"

#include <algorithm>

#include "base/names.hpp"

namespace facedir {
namespace {

using Tier = Episode::Tier;

std::string kind_without_face(Tier tier) { return tier == Tier::direction ? "absent" : ""; }

}  // namespace

EpisodeLog::EpisodeLog(bool keeps_episodes, int seats) : keeps_episodes_(keeps_episodes) {
  for (int seat = 0; seat < seats; ++seat) left_at_[seat] = 0;
}

EpisodeLog::Strand& EpisodeLog::strand(int face, Tier tier) {
  const auto [entry, is_new] = strands_.try_emplace({face, tier});
  if (is_new) {
    const auto gone =
        tier == Tier::direction ? left_at_.extract(face) : decltype(left_at_)::node_type();
    entry->second.current = {face, tier, kind_without_face(tier), gone ? gone.mapped() : 0, time_};
  }
  return entry->second;
}

void EpisodeLog::add(const std::vector<Detection>& faces, double time,
                     const std::vector<GestureSpan>& gestures, const std::map<int, int>& facing) {
  advance(time);
  for (auto& [key, each] : strands_) each.latest = kind_without_face(key.second);
  for (const Detection& face : faces) {
    strand(face.id, Tier::direction).latest = face.is_obscure ? "uncertain" : face.direction;
  }
  for (const auto& [face, other] : facing) {
    strand(face, Tier::facing).latest = "facing-" + std::to_string(other);
  }
  for (const GestureSpan& span : gestures) {
    if (span.gesture != Gesture::nod && span.gesture != Gesture::shake) continue;
    Episode& last = gestures_[span.face];
    if (last.kind != name_of(span.gesture) || span.start > last.end) {
      close(last);
      last = {span.face, Tier::gesture, name_of(span.gesture), std::max(span.start, last.end)};
    }
    last.end = std::max(span.end, last.start);
  }
}

void EpisodeLog::advance(double time) {
  constexpr double kShortest = 0.2 - 1e-6;  // seconds
  if (time <= time_) return;
  for (auto& [key, each] : strands_) {
    auto& [current, latest, since] = each;
    if (latest != current.kind) {
      since[latest] += time - time_;
      if (time - current.end < kShortest) continue;
      close(current);
      current.start = current.end;
      current.kind = std::ranges::max_element(since, {}, [](const auto& entry) {
                       return entry.second;
                     })->first;
    }
    since.clear();
    current.end = time;
  }
  time_ = time;
  std::erase_if(strands_, [&](const auto& entry) {
    const Episode& current = entry.second.current;
    if (current.kind != kind_without_face(current.tier) || current.end < time) return false;
    if (current.tier == Tier::direction) left_at_[current.face] = current.start;
    return true;
  });
}

void EpisodeLog::close(const Episode& episode) {
  if (episode.kind.empty() || episode.end <= episode.start) return;
  Total& total = totals_[episode.face][episode.kind];
  total.seconds += episode.end - episode.start;
  ++total.count;
  if (keeps_episodes_) episodes_.push_back(episode);
}

void EpisodeLog::finish(double end) {
  advance(end);
  for (auto& [key, each] : strands_) {
    if (each.current.end == 0) each.current.kind = each.latest;  // a video shorter than any episode
    each.current.end = time_;
    close(each.current);
  }
  for (const auto& [face, gesture] : gestures_) close(gesture);
  for (const auto& [face, start] : left_at_) close({face, Tier::direction, "absent", start, time_});
  std::ranges::stable_sort(
      episodes_, {}, [](const Episode& episode) { return std::pair(episode.face, episode.start); });
}

}  // namespace facedir
