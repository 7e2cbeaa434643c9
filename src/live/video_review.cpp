#include "live/video_review.hpp"

namespace facedir {

void VideoReview::survey(const VideoUpdate& update, Box frame) {
  if (options_.people > 0) seats_.observe(update.heads, frame, update.seconds);
  for (const Head& head : update.heads) {
    if (options_.finds_centres && !head.is_obscure) poses_[head.id].add(to_angles(head.pose));
  }
}

void VideoReview::settle() {
  if (options_.people > 0) {
    seats_.settle(options_.people);
    std::map<int, UsualPose> by_seat;
    for (const auto& [track, seat] : seats_.of_tracks()) by_seat[seat].add(poses_[track]);
    poses_ = by_seat;
  }
  for (const auto& [id, pose] : poses_) centres_[id] = {pose.result()};
}

void VideoReview::revise(VideoUpdate& update) {
  if (options_.people > 0) {
    const std::map<int, int> seats = seats_.in_frame(update.heads);
    const auto seat = [&](auto& items) {
      std::erase_if(items, [&](const auto& item) { return !seats.contains(item.id); });
      for (auto& item : items) item.id = seats.at(item.id);
    };
    seat(update.faces);
    seat(update.steady_faces);
    seat(update.heads);
  }
  for (std::vector<Detection>* faces : {&update.faces, &update.steady_faces}) {
    for (Detection& face : *faces) {
      if (options_.finds_centres)
        recogniser_.turn(face, centres_[face.id].apply(to_rotation(*face.angles)));
    }
  }
  update.events.clear();
  if (!update.is_repeat)
    update.events = events_.update(update.steady_faces, update.seconds, update.heads);
  update.gestures = events_.gestures();
}

}  // namespace facedir
