#include "face/locator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/encoder.hpp"
#include "image/resample.hpp"

namespace facedir {
namespace {

// All in log-odds, and chosen on the validation faces and rooms.
constexpr float kCandidateBar = -2;  // for the finder alone
constexpr float kFurtherBar = 0.5F;  // likewise, once a sure face has been found
constexpr float kFaceBar = 1;        // for the evidence of both networks
constexpr float kSureScore = 6;      // for the pose network, to spare checking what overlaps a face
constexpr float kOutsideScore = 100;  // an outside finder's word is taken for a face

// A picture has many more places for a small face than for a large one, and so more chances of a
// false alarm. Both bars are higher by this much.
float smallness(Box box, const ImageView& picture) {
  return 2 * std::max(0.0F, std::log(0.25F * picture.bounds().size() / box.size()));
}

float margin(const Candidate& candidate, const Pose& pose, const ImageView& picture) {
  return pose.face_score + 0.4F * candidate.score - kFaceBar - smallness(pose.box, picture);
}

}  // namespace

Locator::Locator(const Model& model, SearchOptions options)
    : finder_(model.networks.at("finder").network, Precision::fast),
      estimator_(model.networks.at("pose").network),
      options_(std::move(options)) {}

float Locator::min_face(const ImageView& picture) const {
  const auto long_side = picture.bounds().size();
  constexpr float kLargestLevel = 4096;  // pixels along the long side; bounds time and memory
  if (options_.min_face > 0) {
    return std::max({options_.min_face * long_side, kSmallestFace * long_side / kLargestLevel,
                     std::min(kSmallestFace, long_side / 4) / 2});
  }
  // Too few pixels hold no face, but a tiny picture is enlarged: it can only be a close-up.
  return std::max(kDefaultMinFace * long_side, std::min(kSmallestFace, long_side / 5));
}

std::vector<Pose> Locator::search(const ImageView& picture, float min_face, Scratch& scratch,
                                  const std::vector<Box>& known) const {
  std::vector<Candidate> candidates;
  if (options_.finder) {
    for (const Box box : options_.finder(picture, min_face)) {
      if (box.width >= 2 && box.height >= 2) candidates.push_back({box, kOutsideScore});
    }
  } else {
    candidates = finder_.scan(picture, min_face, kCandidateBar, scratch.finder);
  }
  std::vector<Box> taken = known;
  const auto is_taken = [&](Box box) {
    return std::ranges::any_of(taken, [&](Box other) { return is_same_face(box, other); });
  };
  std::vector<Pose> faces;
  for (const Candidate& candidate : candidates) {
    const float bar = taken.empty() ? kCandidateBar : kFurtherBar;
    if (candidate.score < bar + smallness(candidate.box, picture)) continue;
    if (is_taken(candidate.box)) continue;
    const std::optional<Pose> pose = check(picture, candidate, scratch);
    if (!pose || is_taken(pose->box)) continue;
    // A raised chin or an ear can pass for a face, so a weak one keeps its place only until a
    // better one is found there.
    const auto is_rival = [&](const Pose& other) { return is_same_face(other.box, pose->box); };
    const auto beats_it = [&](const Pose& other) {
      return is_rival(other) && other.face_score >= pose->face_score;
    };
    if (std::ranges::any_of(faces, beats_it)) continue;
    std::erase_if(faces, is_rival);
    faces.push_back(*pose);
    if (pose->face_score > kSureScore) taken.push_back(pose->box);
  }
  if (options_.min_face > 0) {  // the finder sees somewhat smaller faces than it is asked for
    std::erase_if(faces, [&](const Pose& pose) { return pose.box.size() < 0.9F * min_face; });
  }
  std::ranges::stable_sort(faces, std::greater{}, [](const Pose& pose) { return pose.box.area(); });
  return faces;
}

// A first look corrects the box. The answer is then the mean of a plain and a mirrored look, which
// is more accurate than either and treats left and right alike. On a hard face the two disagree or
// the box keeps moving, and then they are taken again.
std::optional<Pose> Locator::check(const ImageView& picture, const Candidate& candidate,
                                   Scratch& scratch) const {
  constexpr float kBenefitOfDoubt = 3.5F;
  constexpr int kMostRounds = 3;
  const auto look = [&](Box box, bool mirror) {
    Pose seen = estimator_.look(picture, box, mirror, scratch.pose);
    if (options_.finder && seen.face_score < 0) seen.box = candidate.box;
    return seen;
  };
  Pose pose = look(candidate.box, false);
  float pairs = 0;  // that the pose is the mean of
  for (int round = 0; round < kMostRounds; ++round) {
    if (margin(candidate, pose, picture) < -kBenefitOfDoubt) return std::nullopt;
    const Pose plain = look(pose.box, false);
    const Pose mirror = look(pose.box, true);
    const Pose pair = blend(plain, mirror, 0.5F);
    const bool has_moved = overlap(pose.box, pair.box) < 0.85F;
    pose = blend(pose, pair, 1 / ++pairs);
    if (has_moved) pairs = 0;
    if (!has_moved && degrees_between(plain.rotation, mirror.rotation) < 5 * pairs) break;
  }
  return margin(candidate, pose, picture) >= 0 ? std::optional(pose) : std::nullopt;
}

bool is_same_face(Box first, Box second) {
  return intersection(first, second).area() > 0.5F * std::min(first.area(), second.area());
}

}  // namespace facedir
