#include "live/facing.hpp"

#include <algorithm>
#include <cmath>

namespace facedir {
namespace {

float degrees_apart(const Eigen::Vector3f& first, const Eigen::Vector3f& second) {
  return std::acos(std::clamp(first.normalized().dot(second.normalized()), -1.0F, 1.0F)) / kDegree;
}

}  // namespace

// People turn their heads only part of the way to a neighbour, and their eyes the rest. So the cone
// is wide, but a head that is clearly nearer to facing the camera faces nobody.
std::map<int, int> who_faces_whom(const std::vector<Head>& heads, const Lens& lens) {
  constexpr float kWidestMiss = 50;  // degrees
  std::map<int, int> pairs;
  for (const Head& head : heads) {
    if (head.is_obscure || heads.size() < 2) continue;
    const Eigen::Vector3f place = lens.position_of(head.box);
    const Eigen::Vector3f toward = facing(lens.pose_of(head.pose, head.box));
    float least = std::min(kWidestMiss, 1.5F * degrees_apart(toward, -place));
    for (const Head& other : heads) {
      // Heads and their boxes differ in size by a third, so only the rest is taken for distance.
      const float ratio = std::log(other.box.size() / head.box.size());
      const float size = head.box.size() * std::exp(ratio - std::clamp(ratio, -0.3F, 0.3F));
      const Eigen::Vector3f way =
          lens.position_of(Box::around(other.box.centre(), size, size)) - place;
      const float past_reach = std::clamp(degrees_apart(way, -place) - 80, 0.0F, 25.0F);
      const float off = degrees_apart(toward, way) - past_reach;
      if (&other == &head || off >= least) continue;
      least = off;
      pairs[head.id] = other.id;
    }
  }
  return pairs;
}

}  // namespace facedir
