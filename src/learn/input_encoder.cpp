#include "learn/input_encoder.hpp"

#include "face/recogniser.hpp"
#include "image/encoder.hpp"

namespace facedir {

InputEncoder::InputEncoder(Input input) {
  if (input == Input::face) locator_.emplace(*built_in_model("general"), SearchOptions{});
}

int InputEncoder::enough_pixels() const { return enough_pixels_for(locator_); }

std::optional<Row> InputEncoder::encode(const ImageView& picture, Scratch& scratch) const {
  const auto as_row = [](const Matrix& input) {
    return Row(Eigen::Map<const Row>(input.data(), input.size()));
  };
  if (!locator_) return as_row(encode_frame(picture));
  const std::vector<Pose> faces = locator_->search(picture, locator_->min_face(picture), scratch);
  if (faces.empty()) return std::nullopt;
  return as_row(encode_crop(picture, faces.front().box));
}

}  // namespace facedir
