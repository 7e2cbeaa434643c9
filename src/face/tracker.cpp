#include "face/tracker.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "image/encoder.hpp"
#include "image/resample.hpp"

namespace facedir {
namespace {

// Log-odds of a face. It takes less to keep a face than to win it back.
constexpr float kKeepScore = -1.5F;
constexpr float kFirmScore = 3;

std::vector<cv::Rect2f> boxes_of(const std::vector<Pose>& poses) {
  std::vector<cv::Rect2f> boxes(poses.size());
  std::ranges::transform(poses, boxes.begin(), &Pose::box);
  return boxes;
}

// Of two poses of one face, the more face-like stays.
void add_or_improve(std::vector<Pose>& poses, const Pose& pose) {
  const auto twin = std::ranges::find_if(
      poses, [&](const Pose& other) { return is_same_face(other.box, pose.box); });
  if (twin == poses.end()) {
    poses.push_back(pose);
  } else if (pose.face_score > twin->face_score) {
    *twin = pose;
  }
}

}  // namespace

// Most frames are only looked at around the faces, so only those parts are made grey.
const cv::Mat& Tracker::grey_within(const cv::Mat& frame, cv::Rect2f region) {
  if (frame.type() == CV_8UC1) return frame;
  if (frame.type() != CV_8UC3) return grey_ = to_grey(frame);
  grey_.create(frame.size(), CV_8U);
  const cv::Rect2f ample = box_around(centre_of(region), region.width + 6, region.height + 6);
  const cv::Rect part = ample & whole(frame);
  const cv::Rect inside = part & cv::Rect(whole(frame));
  if (!inside.empty()) cv::cvtColor(frame(inside), grey_(inside), cv::COLOR_BGR2GRAY);
  return grey_;
}

std::optional<Pose> Tracker::follow(const cv::Mat& frame, cv::Rect2f box) {
  const auto look = [&](cv::Rect2f at) {
    return recogniser_.locator()->estimator().look(grey_within(frame, crop_region(at)), at, false,
                                                   scratch_.locator.pose);
  };
  Pose pose = look(box);
  if (overlap(box, pose.box) < 0.7F) pose = look(pose.box);  // it moved fast
  const bool is_in_view = whole(frame).contains(centre_of(pose.box)) && size_of(pose.box) > 6;
  if (pose.face_score < kKeepScore || !is_in_view) return std::nullopt;
  return pose;
}

// A full search costs four times one that leaves out the smallest faces, so it is rarer.
void Tracker::search_if_due(const cv::Mat& frame, double time, std::vector<Pose>& poses) {
  const auto& tracks = identities_.tracks();
  const auto recent = std::ranges::count_if(
      tracks, [&](const auto& track) { return track.is_visible || time - track.last_seen < 0.4; });
  const bool is_after_loss = recent > std::ssize(poses);
  const auto is_due = [&](std::optional<double> last, double period) {
    return !last || std::abs(time - *last) >= period - 1e-3;
  };
  const bool is_full = is_after_loss || is_due(last_full_search_, poses.empty() ? 0.25 : 2.0);
  if (!is_full && !is_due(last_search_, poses.empty() ? 0.06 : 0.5)) return;
  last_search_ = time;
  if (is_full) last_full_search_ = time;
  const Locator& locator = *recogniser_.locator();
  const std::vector<Pose> found = locator.search(
      grey_within(frame, whole(frame)), locator.min_face(frame.size()) * (is_full ? 1.0F : 2.0F),
      is_full ? scratch_.locator : coarse_scratch_, boxes_of(poses));
  poses.insert(poses.end(), found.begin(), found.end());
}

std::vector<Face> Tracker::update(const cv::Mat& frame, double time) {
  if (!recogniser_.locator() || frame.empty())
    return recogniser_.recognise({to_grey(frame)}, scratch_);
  identities_.advance(time);
  std::vector<Pose> poses;
  std::vector<Pose> weak;  // these may have slid onto hair or a chin, so a search gets its say
  for (const Identities::Track& track : identities_.tracks()) {
    const std::optional<Pose> pose = follow(frame, identities_.expected_box(track));
    if (pose && pose->face_score >= kFirmScore) {
      add_or_improve(poses, *pose);
    } else if (pose && track.is_visible) {
      weak.push_back(*pose);
    }
  }
  search_if_due(frame, time, poses);
  for (const Pose& pose : weak) add_or_improve(poses, pose);
  std::ranges::stable_sort(poses, std::greater{}, [](const Pose& pose) { return pose.box.area(); });

  const std::vector<int> ids = identities_.assign(boxes_of(poses));
  std::erase_if(heads_, [&](const auto& head) { return std::ranges::count(ids, head.first) == 0; });
  std::vector<Face> faces;
  for (std::size_t index = 0; index < poses.size(); ++index) {
    Pose& pose = poses[index];
    Head& head = heads_[ids[index]];
    head.pose = options_.smooth ? head.smoother.smooth(pose.rotation, time) : pose.rotation;
    pose.rotation = options_.calibration ? options_.calibration->apply(head.pose) : head.pose;
    const bool needs_crop = recogniser_.model().kind == ModelKind::face_crop;
    faces.push_back(recogniser_.describe(
        needs_crop ? grey_within(frame, crop_region(pose.box)) : frame, pose, scratch_));
    faces.back().id = ids[index];
  }
  return faces;
}

}  // namespace facedir
