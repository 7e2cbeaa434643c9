#include "live/seats.hpp"

#include <algorithm>

namespace facedir {

void Seats::observe(const std::vector<Head>& heads, Box frame, double time) {
  for (const Head& head : heads) {
    Track& track = tracks_[head.id];
    const Point centre = head.box.centre();
    track.sums += Eigen::Array3d(centre.x, centre.y, head.box.size()) / frame.width;
    if (track.frames++ == 0) track.first = time;
    track.last = time;
  }
}

// The longest and largest tracks mark the places. Those seen together are surely different people,
// so the fullest such group comes first.
void Seats::settle(int count) {
  constexpr std::size_t kMostTries = 20;
  std::vector<Track> tracks;
  for (const auto& [id, track] : tracks_) tracks.push_back(track);
  std::ranges::stable_sort(tracks, std::greater{},
                           [](const Track& track) { return track.sums[2] * track.size(); });
  const auto filled = [&](std::vector<Track> places, bool must_meet) {
    for (const Track& track : tracks) {
      const auto is_other = [&](const Track& place) {
        const bool has_met = track.first <= place.last && place.first <= track.last;
        const bool is_lasting =
            10 * std::min(track.frames, place.frames) > std::max(track.frames, place.frames);
        return track.distance(place) > 0.8 && (!must_meet || (has_met && is_lasting));
      };
      if (std::ssize(places) < count && std::ranges::all_of(places, is_other))
        places.push_back(track);
    }
    return places;
  };
  for (std::size_t first = 0; first < std::min(tracks.size(), kMostTries); ++first) {
    const std::vector<Track> group = filled({tracks[first]}, true);
    if (group.size() > places_.size() && 10 * tracks[first].frames > tracks[0].frames)
      places_ = group;
  }
  places_ = filled(places_, false);
  std::ranges::sort(places_, {}, [](const Track& place) { return place.sums[0] / place.frames; });
  for (const auto& [id, own] : tracks_) {
    const auto nearest = std::ranges::min_element(places_, {}, [&track = own](const Track& place) {
      return track.distance(place) * place.size();
    });
    if (own.size() > 0.55 * nearest->size())
      seats_[id] = static_cast<int>(nearest - places_.begin());
  }
}

std::map<int, int> Seats::in_frame(const std::vector<Head>& heads) const {
  std::map<int, int> sitters;  // by seat
  for (const Head& head : heads) {
    const auto claim = seats_.find(head.id);
    if (claim == seats_.end()) continue;
    const Track& place = places_[claim->second];
    int& sitter = sitters.try_emplace(claim->second, head.id).first->second;
    if (tracks_.at(head.id).distance(place) < tracks_.at(sitter).distance(place)) sitter = head.id;
  }
  std::map<int, int> result;
  for (const auto& [seat, id] : sitters) result[id] = seat;
  return result;
}

}  // namespace facedir
