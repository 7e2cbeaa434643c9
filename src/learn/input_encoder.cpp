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

InputEncoder::InputEncoder(const Encoding& encoding) : encoding_(encoding) {
  if (input_of(encoding) == Input::face)
    locator_.emplace(*built_in_model("general"), SearchOptions{});
}

int InputEncoder::enough_pixels() const { return enough_pixels_for(locator_); }

std::vector<std::optional<Row>> InputEncoder::encode(
    const ImageView& picture, const std::vector<std::optional<Box>>& labelled,
    Scratch& scratch) const {
  std::vector<Pose> faces;
  if (locator_) faces = locator_->search(picture, locator_->min_face(picture), scratch);
  std::vector<std::optional<Row>> inputs;
  for (const std::optional<Box>& box : labelled) {
    const std::optional<Pose> face = labelled_face(faces, box);
    std::optional<Row>& input = inputs.emplace_back();
    if (locator_ && !face) continue;
    input = encode_crop(picture, face ? face->box : Box{}, encoding_)
                .reshaped<Eigen::RowMajor>()
                .transpose();
  }
  return inputs;
}

}  // namespace facedir
