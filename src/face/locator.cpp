#include "face/locator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/encoder.hpp"
#include "image/resample.hpp"

namespace facedir {
namespace {

constexpr float kCandidateBar = -2.5F;  // log-odds
constexpr float kOutsideScore = 30;     // an outside finder's word is taken for a face

// What the two networks' log-odds together must reach. A picture has many more places for a small
// face than for a large one, and so more chances of a false alarm.
float evidence_needed(cv::Rect2f box, const cv::Mat& grey) {
  const float share = size_of(box) / size_of(whole(grey));
  return 1.0F + 1.5F * std::max(0.0F, std::log(0.25F / share));
}

float evidence(const Candidate& candidate, const Pose& pose) {
  return pose.face_score + 0.5F * candidate.score;
}

}  // namespace

Locator::Locator(const Model& model, SearchOptions options)
    : finder_(model.networks.at("finder").network, Precision::fast),
      estimator_(model.networks.at("pose").network),
      options_(std::move(options)) {}

float Locator::min_face(cv::Size picture) const {
  const auto long_side = static_cast<float>(std::max(picture.width, picture.height));
  constexpr float kLargestLevel = 4096;  // pixels along the long side; bounds time and memory
  if (options_.min_face > 0) {
    return std::max({options_.min_face * long_side, kSmallestFace * long_side / kLargestLevel,
                     std::min(kSmallestFace, long_side / 4) / 2});
  }
  // Too few pixels hold no face, but a tiny picture is enlarged: it can only be a close-up.
  return std::max(kDefaultMinFace * long_side, std::min(kSmallestFace, long_side / 5));
}

std::vector<Pose> Locator::search(const cv::Mat& grey, float min_face, Scratch& scratch,
                                  const std::vector<cv::Rect2f>& known) const {
  std::vector<Candidate> candidates;
  if (options_.finder) {
    for (const cv::Rect2f box : options_.finder(grey, min_face)) {
      if (box.width >= 2 && box.height >= 2) candidates.push_back({box, kOutsideScore});
    }
  } else {
    candidates = finder_.scan(grey, min_face, kCandidateBar, scratch.finder);
  }
  std::vector<cv::Rect2f> taken = known;
  const auto is_taken = [&](cv::Rect2f box) {
    return std::ranges::any_of(taken, [&](cv::Rect2f other) { return is_same_face(box, other); });
  };
  std::vector<Pose> faces;
  for (const Candidate& candidate : candidates) {
    if (is_taken(candidate.box)) continue;
    const std::optional<Pose> pose = check(grey, candidate, scratch);
    if (!pose || is_taken(pose->box)) continue;
    taken.push_back(pose->box);
    // The finder sees somewhat smaller faces than it is asked for.
    if (size_of(pose->box) >= (options_.min_face > 0 ? 0.9F * min_face : 0)) faces.push_back(*pose);
  }
  std::ranges::stable_sort(faces, std::greater{}, [](const Pose& pose) { return pose.box.area(); });
  return faces;
}

// A first look corrects the box. The answer is then the mean of a plain and a mirrored look, which
// is more accurate than either and treats left and right alike.
std::optional<Pose> Locator::check(const cv::Mat& grey, const Candidate& candidate,
                                   Scratch& scratch) const {
  constexpr float kBenefitOfDoubt = 3;
  const Pose first = estimator_.look(grey, candidate.box, false, scratch.pose);
  if (evidence(candidate, first) + kBenefitOfDoubt < evidence_needed(first.box, grey)) return {};
  const cv::Rect2f box = options_.finder && first.face_score < 0 ? candidate.box : first.box;
  Pose pose = blend(estimator_.look(grey, box, false, scratch.pose),
                    estimator_.look(grey, box, true, scratch.pose), 0.5F);
  if (options_.finder && pose.face_score < 0) pose.box = candidate.box;
  if (evidence(candidate, pose) < evidence_needed(pose.box, grey)) return {};
  return pose;
}

bool is_same_face(cv::Rect2f first, cv::Rect2f second) {
  return (first & second).area() > 0.5F * std::min(first.area(), second.area());
}

}  // namespace facedir
