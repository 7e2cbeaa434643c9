#include "live/tracker.hpp"

#include <algorithm>

namespace facedir {
namespace {

// Of the long side. Smaller faces are asked for by name: searching for them costs four times more.
constexpr float kVideoMinFace = 1.0F / 24;

std::vector<Box> boxes_of(const std::vector<Pose>& poses) {
  std::vector<Box> boxes(poses.size());
  std::ranges::transform(poses, boxes.begin(), &Pose::box);
  return boxes;
}

// Each head with its hair, and the body below it.
std::vector<Box> busts_of(const std::vector<Pose>& poses) {
  std::vector<Box> boxes;
  for (const Pose& pose : poses) {
    const float size = pose.box.size();
    boxes.push_back(Box::around(pose.box.centre(), 1.6F * size, 1.9F * size));
    boxes.push_back(Box::around(pose.box.centre() + Point{0, 2.5F * size}, 3.2F * size, 4 * size));
  }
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

std::optional<Pose> Tracker::follow(const ImageView& frame, const Identities::Track& track) {
  const PoseEstimator& estimator = recogniser_.locator()->estimator();
  const Head* head = with_id(heads_, track.id);
  const int turns = head != nullptr ? estimator.turns_for(head->pose) : 0;
  const Box box = identities_.expected_box(track);
  Pose pose = options_.is_thrifty && head != nullptr && turns == 0
                  ? filters_[track.id].rest.look(estimator, frame, box, identities_.time(),
                                                 scratch_.locator.pose)
                  : estimator.look(frame, box, {turns}, scratch_.locator.pose);
  if (overlap(box, pose.box) < 0.7F) {  // it moved fast
    pose = estimator.look(frame, pose.box, {turns}, scratch_.locator.pose);
  }
  const bool is_in_view = frame.bounds().contains(pose.box.centre()) && pose.box.size() > 6;
  if (pose.face_score < recogniser_.locator()->thresholds().keep || !is_in_view)
    return std::nullopt;
  return pose;
}

// A full search costs four times one that leaves out the smallest faces, so it is rarer.
void Tracker::search_if_due(const ImageView& frame, double time, std::vector<Pose>& poses) {
  const auto& tracks = identities_.tracks();
  const auto recent = std::ranges::count_if(
      tracks, [&](const auto& track) { return track.is_visible || time - track.last_seen < 0.4; });
  const bool is_after_loss = recent > std::ssize(poses);
  const auto is_due = [&](std::optional<double> last, double period) {
    return !last || std::abs(time - *last) >= period - 1e-3;
  };
  const bool is_prompted = options_.is_eager && is_due(last_full_search_, 0.16) &&
                           change_.has_changed_beside(boxes_of(poses));
  // Where nothing has moved but the known people, there is nobody new.
  const bool is_calm = !poses.empty() && !change_.has_changed_beside(busts_of(poses));
  const bool is_full = is_after_loss || is_prompted ||
                       is_due(last_full_search_, poses.empty() ? 0.25 : (is_calm ? 4.0 : 2.0));
  if (!is_full && (is_calm || !is_due(last_search_, poses.empty() ? 0.06 : 0.5))) return;
  last_search_ = time;
  if (is_full) {
    last_full_search_ = time;
    change_.mark();
  }
  const Locator& locator = *recogniser_.locator();
  const std::vector<Pose> found =
      locator.search(frame, locator.min_face(frame, kVideoMinFace) * (is_full ? 1.0F : 2.0F),
                     is_full ? scratch_.locator : coarse_scratch_, boxes_of(poses));
  poses.insert(poses.end(), found.begin(), found.end());
}

void Tracker::rescale(Point factors) {
  identities_.rescale(factors);
  for (auto& [id, filters] : filters_) filters.flow.reset();
  last_full_search_.reset();
}

// After an abrupt change: has the video cut away from this face? It has if the face's place looks
// different, and either the surroundings do too, or head and clothes differ more than a turn would
// explain. The weights are fitted to pairs of pictures of one person, and of two in one chair.
bool Tracker::is_cut_from(const ImageView& frame, const Identities::Track& track) {
  if (change_.share_within(track.box) < 0.2F) return false;
  const Point centre = track.box.centre();
  const float size = track.box.size();
  const float around = change_.share_outside(Box::around(centre, 1.8F * size, 1.8F * size));
  if (around > 0.4F) return true;
  const Head* head = with_id(heads_, track.id);
  const std::optional<Pose> first = follow(frame, track);
  if (!first || head == nullptr) return false;
  const PoseEstimator& estimator = recogniser_.locator()->estimator();
  const Pose pose = estimator.look(frame, first->box, {estimator.turns_for(first->rotation)},
                                   scratch_.locator.pose);
  const float unlikeness = 1 - change_.likeness(track.box, pose.box);
  const float clothes =
      change_.share_within(Box::around(centre + Point{0, 1.3F * size}, 2.4F * size, size));
  const float turn = degrees_between(pose.rotation, head->pose);
  return turn < 30 && unlikeness + 0.4F * around + 0.35F * clothes - 0.004F * turn > 0.32F;
}

std::vector<Detection> Tracker::update(const ImageView& frame, double time) {
  if (!recogniser_.locator()) return steady_faces_ = recogniser_.recognise(frame, scratch_);
  identities_.advance(time);
  if (change_.update(frame)) {
    last_full_search_.reset();
    for (const Identities::Track& track : std::vector(identities_.tracks())) {
      if (is_cut_from(frame, track)) identities_.forget(track.id);
    }
  }
  std::vector<Pose> poses;
  std::vector<Pose> weak;  // these may have slid onto hair or a chin, so a search gets its say
  for (const Identities::Track& track : identities_.tracks()) {
    const std::optional<Pose> pose = follow(frame, track);
    if (pose && pose->face_score >= recogniser_.locator()->thresholds().firm) {
      add_or_improve(poses, *pose);
    } else if (pose && track.is_visible) {
      weak.push_back(*pose);
    }
  }
  search_if_due(frame, time, poses);
  for (const Pose& pose : weak) add_or_improve(poses, pose);
  std::ranges::stable_sort(poses, std::greater{}, [](const Pose& pose) { return pose.box.area(); });

  const std::vector<int> ids = identities_.assign(boxes_of(poses));
  std::erase_if(filters_,
                [&](const auto& entry) { return std::ranges::count(ids, entry.first) == 0; });
  std::vector<Detection> faces;
  steady_faces_.clear();
  heads_.clear();
  for (std::size_t index = 0; index < poses.size(); ++index) {
    Pose& pose = poses[index];
    Filters& filters = filters_[ids[index]];
    const Detection& face = faces.emplace_back(describe(frame, pose, ids[index]));
    Head& head = heads_.emplace_back(Head{face.id, pose.box, pose.rotation, face.is_obscure});
    if (options_.flow) {
      const std::optional<Point> shift = filters.flow.update(frame, pose.box, pose.rotation);
      if (shift) head.flow = turn_for(*shift, pose.rotation);
    }
    const bool is_filtered = options_.smooth && face.angles;
    if (is_filtered) pose.rotation = filters.smoother.smooth(pose.rotation, time);
    steady_faces_.push_back(is_filtered ? describe(frame, pose, face.id) : face);
  }
  return faces;
}

Detection Tracker::describe(const ImageView& frame, Pose pose, int id) {
  if (options_.calibration) pose.rotation = options_.calibration->apply(pose.rotation);
  Detection face = recogniser_.describe(frame, pose, scratch_);
  face.id = id;
  return face;
}

}  // namespace facedir
