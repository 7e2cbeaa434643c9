#include "learn/input_encoder.hpp"

#include <algorithm>

#include "face/recogniser.hpp"
#include "image/encoder.hpp"

namespace facedir {

std::optional<Pose> labelled_face(const std::vector<Pose>& faces,
                                  const std::optional<Box>& labelled) {
  constexpr float kLeastOverlap = 0.3F;
  if (faces.empty()) return std::nullopt;
  if (!labelled) return faces.front();
  const auto fit = [&](const Pose& face) { return overlap(face.box, *labelled); };
  const Pose best = std::ranges::max(faces, {}, fit);
  return fit(best) >= kLeastOverlap ? std::optional(best) : std::nullopt;
}

InputEncoder::InputEncoder(Input input) {
  if (input == Input::face) locator_.emplace(*built_in_model("general"), SearchOptions{});
}

int InputEncoder::enough_pixels() const { return enough_pixels_for(locator_); }

std::optional<Row> InputEncoder::encode(const ImageView& picture,
                                        const std::optional<Box>& labelled,
                                        Scratch& scratch) const {
  const auto as_row = [](const Matrix& input) {
    return Row(Eigen::Map<const Row>(input.data(), input.size()));
  };
  if (!locator_) return as_row(encode_frame(picture));
  const std::optional<Pose> face =
      labelled_face(locator_->search(picture, locator_->min_face(picture), scratch), labelled);
  if (!face) return std::nullopt;
  return as_row(encode_crop(picture, face->box));
}

}  // namespace facedir
