#include "face/locator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "face/verdict.hpp"

namespace facedir {
namespace {

constexpr float kOutsideScore = 100;  // an outside finder's word is taken for a face

}  // namespace

Locator::Locator(const Model& model, SearchOptions options)
    : finder_(model),
      estimator_(model.networks.at("pose")),
      thresholds_(model.search),
      limits_(model.limits),
      options_(std::move(options)) {}

// A picture has many more places for a small face than for a large one, and so more chances of a
// false alarm. Both bars are higher by this much.
float Locator::smallness(Box box, const ImageView& picture) const {
  return thresholds_.smallness *
         std::max(0.0F, std::log(0.25F * picture.bounds().size() / box.size()));
}

// By how much the evidence of both networks is more than a face needs.
float Locator::margin(const Candidate& candidate, const Pose& pose,
                      const ImageView& picture) const {
  const float needed = thresholds_.face + smallness(pose.box, picture) +
                       (quarter_turns(pose.rotation) != 0 ? thresholds_.turned : 0);
  return pose.face_score + thresholds_.finder_weight * candidate.score - needed;
}

// Little of a face shows in a thumbnail, so one without a clear face gets its best guess, if that
// falls short by no more than this.
float Locator::allowance(const ImageView& picture) const {
  const float side = picture.bounds().size();
  return side < 24 ? 0 : thresholds_.allowance * std::clamp(std::log2(96 / side), 0.0F, 1.0F);
}

float Locator::min_face(const ImageView& picture, float coarsest) const {
  const float long_side = picture.bounds().size();
  constexpr float kLargestLevel = 4096;  // pixels along the long side; bounds time and memory
  constexpr float kFewestPixels = 16;
  if (options_.min_face > 0) {
    return std::max({options_.min_face * long_side,
                     finder_.pyramid().smallest_face * long_side / kLargestLevel,
                     std::min(kFewestPixels, long_side / 4) / 2});
  }
  // Too few pixels hold no face, but a tiny picture is enlarged: it can only be a close-up.
  return std::max(std::max(thresholds_.min_face, coarsest) * long_side,
                  std::min(kFewestPixels, long_side / 5));
}

std::vector<Pose> Locator::search(const ImageView& picture, float min_face, Scratch& scratch,
                                  const std::vector<Box>& known) const {
  std::vector<Candidate> candidates;
  if (options_.finder) {
    for (const Box box : options_.finder(picture, min_face)) {
      if (box.width >= 2 && box.height >= 2) candidates.push_back({box, kOutsideScore});
    }
  } else {
    candidates = finder_.scan(picture, min_face, thresholds_.candidate, scratch.finder);
  }
  std::vector<Box> taken = known;
  const auto is_taken = [&](Box box) {
    return std::ranges::any_of(taken, [&](Box other) { return is_same_face(box, other); });
  };
  std::vector<Pose> faces;
  std::optional<Pose> guess;
  float least_margin = known.empty() ? -allowance(picture) : 0;
  for (const Candidate& candidate : candidates) {
    const float bar = taken.empty() ? thresholds_.candidate : thresholds_.further;
    if (candidate.score < bar + smallness(candidate.box, picture)) continue;
    if (is_taken(candidate.box)) continue;
    const std::optional<Checked> checked = check(picture, candidate, least_margin, scratch);
    if (!checked || is_taken(checked->pose.box)) continue;
    const Pose& pose = checked->pose;
    least_margin = std::min(checked->margin, 0.0F);
    if (checked->margin < 0) {
      guess = pose;
      guess->face_score = thresholds_.obscure_score + checked->margin;  // which makes it uncertain
      continue;
    }
    // A raised chin or an ear can pass for a face, so a weak one keeps its place only until a
    // better one is found there.
    const auto is_rival = [&](const Pose& other) { return is_same_face(other.box, pose.box); };
    const auto beats_it = [&](const Pose& other) {
      return is_rival(other) && other.face_score >= pose.face_score;
    };
    if (std::ranges::any_of(faces, beats_it)) continue;
    std::erase_if(faces, is_rival);
    faces.push_back(pose);
    if (pose.face_score > thresholds_.sure) taken.push_back(pose.box);
  }
  if (faces.empty() && guess) faces.push_back(*guess);
  if (options_.min_face > 0) {  // the finder sees somewhat smaller faces than it is asked for
    std::erase_if(faces, [&](const Pose& pose) { return pose.box.size() < 0.9F * min_face; });
  }
  std::ranges::stable_sort(faces, std::greater{}, [](const Pose& pose) { return pose.box.area(); });
  return faces;
}

// A first look corrects the box and tells which way is up, and a second gives the answer. For a
// network that is not symmetric, that is the mean of a plain and a mirrored look. On a hard face
// those two disagree or the box keeps moving, and then they are taken again.
std::optional<Locator::Checked> Locator::check(const ImageView& picture, const Candidate& candidate,
                                               float least_margin, Scratch& scratch) const {
  constexpr float kBenefitOfDoubt = 3.5F;
  constexpr float kCloseCall = 2.5F;
  constexpr int kMostRounds = 3;
  const auto look = [&](Box box, Orientation orientation) {
    Pose seen = estimator_.look(picture, box, orientation, scratch.pose);
    if (options_.finder && seen.face_score < 0) seen.box = candidate.box;
    return seen;
  };
  Pose pose = look(candidate.box, {});
  float settled = 0;  // rounds that the pose is the mean of
  for (int round = 0; round < kMostRounds; ++round) {
    if (margin(candidate, pose, picture) < least_margin - kBenefitOfDoubt) return std::nullopt;
    const int turns = estimator_.turns_for(pose.rotation);
    const Pose plain = look(pose.box, {turns});
    const Pose mirror = estimator_.is_mirror_symmetric() ? plain : look(pose.box, {turns, true});
    const Pose both = blend(plain, mirror, 0.5F);
    const bool has_moved =
        overlap(pose.box, both.box) < 0.85F || estimator_.turns_for(both.rotation) != turns;
    pose = blend(pose, both, 1 / (settled + 1));
    settled = has_moved ? 0 : settled + 1;
    if (degrees_between(plain.rotation, mirror.rotation) < 5 * settled) break;
  }
  // A close call is put to a nearer and a farther look too. A face bears that better than a
  // lookalike.
  if (const float first = margin(candidate, pose, picture);
      estimator_.is_mirror_symmetric() && first > least_margin - kCloseCall && first < kCloseCall) {
    for (const float zoom : {0.87F, 1.15F}) {
      const Box box = Box::around(pose.box.centre(), zoom * pose.box.width, zoom * pose.box.height);
      pose.face_score +=
          (look(box, {estimator_.turns_for(pose.rotation)}).face_score - pose.face_score) /
          (zoom < 1 ? 2.0F : 3.0F);
    }
  }
  const float surplus = margin(candidate, pose, picture);
  if (surplus < least_margin) return std::nullopt;
  // Rounding, and where the finder's box lay, move a look by up to a degree. Near a boundary
  // neither should decide, so there the box is left to settle with finer arithmetic.
  for (int round = 0; round < kMostRounds && estimator_.is_mirror_symmetric(); ++round) {
    const float near = std::max(2.0F, 0.5F * pose.expected_error) / static_cast<float>(1 + round);
    if (degrees_to_boundary(direction_scores(bearing_of(pose.rotation), limits_)) > near) break;
    const Pose fine = look(pose.box, {estimator_.turns_for(pose.rotation), false, true});
    pose.rotation = fine.rotation;
    pose.box = fine.box;
  }
  return Checked{pose, surplus};
}

bool is_same_face(Box first, Box second) {
  return intersection(first, second).area() > 0.5F * std::min(first.area(), second.area());
}

}  // namespace facedir
