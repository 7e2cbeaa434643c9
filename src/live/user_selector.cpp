#include "live/user_selector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace facedir {

// The more a face has turned, the longer it may keep still. A shadow that crosses a portrait buys
// it only seconds.
bool UserSelector::Activity::seems_portrait(double time) const {
  return time - last_turned >= std::min(2 + 3.0 * travel, 300.0);
}

const Head* UserSelector::pick(const std::vector<Head>& heads, double time) {
  watch(heads, time);
  is_newcomer_ = false;
  const Head* user = last_ ? with_id(heads, last_->id) : nullptr;
  if (user == nullptr) {
    user = successor(heads, time);
    if (user == nullptr) return nullptr;
    is_newcomer_ = !is_in_the_seat(*user);
    if (!is_newcomer_) activities_.at(user->id).travel += last_travel_;
  } else if (const Head* other = challenger(heads, *user, time)) {
    user = other;
    is_newcomer_ = true;
  }
  last_ = *user;
  last_seen_ = time;
  last_travel_ = activities_.at(user->id).travel;
  was_portrait_ = last_travel_ == 0 && activities_.at(user->id).seems_portrait(time);
  for (const Head& head : heads) activities_.at(head.id).is_bystander = &head != user;
  return user;
}

void UserSelector::watch(const std::vector<Head>& heads, double time) {
  constexpr float kTurn = 3;         // degrees, well above the noise of a smoothed pose
  constexpr double kSettling = 0.3;  // seconds, in which a new face's box still improves
  std::erase_if(activities_, [&](const auto& entry) {
    return time - entry.second.last_seen > 5 && with_id(heads, entry.first) == nullptr;
  });
  for (const Head& head : heads) {
    const Point aim = aim_of(head.pose);
    const Point place = head.box.centre();
    Activity& seen =
        activities_.try_emplace(head.id, Activity{time, time, aim, aim, place, 0, time})
            .first->second;
    const auto interval = static_cast<float>(time - std::exchange(seen.last_seen, time));
    const bool is_covered = std::ranges::any_of(heads, [&](const Head& other) {
      return &other != &head && overlap(other.box, head.box) > 0;
    });
    if (head.is_obscure || is_covered) continue;
    seen.aim += (aim - seen.aim) * (1 - std::exp(-interval / 0.15F));
    if (time - seen.first_seen < kSettling) seen.last_aim = seen.aim = aim;
    if (const float turn = (seen.aim - seen.last_aim).length(); turn > kTurn) {
      seen.travel += turn;
      seen.last_aim = seen.aim;
      seen.last_turned = seen.last_moved = time;
    }
    if ((place - seen.last_place).length() > 0.3F * head.box.size()) {
      seen.last_place = place;
      seen.last_moved = time;
    }
  }
}

bool UserSelector::is_in_the_seat(const Head& head) const {
  if (!last_ || activities_.at(head.id).is_bystander) return false;
  const float size = last_->box.size();
  return (head.box.centre() - last_->box.centre()).length() < size &&
         std::abs(std::log(head.box.size() / size)) < 0.35F;
}

const Head* UserSelector::successor(const std::vector<Head>& heads, double time) const {
  constexpr double kSeatKept = 30;  // seconds
  const bool is_free = !last_ || time - last_seen_ > kSeatKept;
  auto found = std::ranges::find_if(heads, [&](const Head& head) { return is_in_the_seat(head); });
  if (found == heads.end()) {
    found = std::ranges::find_if(heads, [&](const Head& head) {
      const Activity& seen = activities_.at(head.id);
      if (is_free) return !seen.seems_portrait(time) || std::isinf(last_seen_);
      return was_portrait_ && seen.last_moved == time;  // no seat is kept for one
    });
  }
  return found != heads.end() ? &*found : nullptr;
}

const Head* UserSelector::challenger(const std::vector<Head>& heads, const Head& user,
                                     double time) {
  constexpr float kProof = 12;  // degrees
  if (const Head* former = displaced_ ? with_id(heads, *displaced_) : nullptr) {
    Activity& seen = activities_.at(former->id);
    if (time - seen.last_turned > 1) seen.travel = 0;
    if (seen.travel >= kProof) {
      displaced_.reset();
      return former;
    }
  }
  const Activity& present = activities_.at(user.id);
  if (!present.seems_portrait(time)) return nullptr;
  for (const Head& head : heads) {
    const Activity& seen = activities_.at(head.id);
    if (&head == &user || head.id == displaced_ || time - seen.last_moved > 0.5) continue;
    // Somebody far behind is more likely a passer-by, and the user merely calm.
    if (head.box.size() < user.box.size() / 2 && !present.seems_portrait(time - 8)) continue;
    displaced_ = user.id;
    return &head;
  }
  return nullptr;
}

void UserSelector::rescale(Point factors) {
  if (last_) last_->box = last_->box.scaled(factors);
  for (auto& [id, seen] : activities_) {
    seen.last_place = {seen.last_place.x * factors.x, seen.last_place.y * factors.y};
  }
}

}  // namespace facedir
