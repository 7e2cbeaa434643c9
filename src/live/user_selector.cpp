#include "live/user_selector.hpp"

#include <algorithm>
#include <cmath>

namespace facedir {

const Detection* UserSelector::pick(const std::vector<Detection>& faces, double time) {
  constexpr double kSeatKept = 30;  // seconds
  const auto is_in_the_seat = [&](const Detection& face) {
    if (!last_ || !last_->box || !face.box || time - last_seen_ > kSeatKept) return true;
    const float size = last_->box->size();
    return std::ranges::count(bystanders_, face.id) == 0 &&
           (face.box->centre() - last_->box->centre()).length() < size &&
           std::abs(std::log(face.box->size() / size)) < 0.35F;
  };
  const Detection* user = last_ ? with_id(faces, last_->id) : nullptr;
  if (user == nullptr) {
    const auto found = std::ranges::find_if(faces, is_in_the_seat);  // largest first
    if (found == faces.end()) return nullptr;
    user = &*found;
  }
  last_ = *user;
  last_seen_ = time;
  bystanders_.clear();
  for (const Detection& face : faces) {
    if (&face != user) bystanders_.push_back(face.id);
  }
  return user;
}

void UserSelector::rescale(Point factors) {
  if (last_ && last_->box) last_->box = last_->box->scaled(factors);
}

}  // namespace facedir
