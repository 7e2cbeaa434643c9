#include "face/recogniser.hpp"

#include <utility>

#include "base/error.hpp"
#include "face/verdict.hpp"
#include "image/encoder.hpp"

namespace facedir {

int enough_pixels_for(const std::optional<Locator>& locator) {
  if (!locator) return 16 * kClassicInput.width;
  constexpr float kFaceInCrop = 36;  // pixels
  const float asked = locator->options().min_face;
  const float usual = locator->thresholds().min_face;
  const float share = asked > 0 ? std::clamp(asked, 1e-4F, usual) : usual;
  return static_cast<int>(kFaceInCrop / share);
}

Recogniser::Recogniser(Model model, SearchOptions search) : model_(std::move(model)) {
  if (model_.kind == ModelKind::finder) {
    throw Error("this model is only a finder; train a pose network onto it with --recipe pose");
  }
  if (!(search.min_face >= 0 && search.min_face <= 1)) {
    throw UsageError("min_face is {}, not 0 to 1", search.min_face);
  }
  for (const float limit : {model_.limits.sideways, model_.limits.vertical}) {
    if (limit >= Limits::kLeast && limit <= Limits::kMost) continue;
    throw UsageError("a limit is {} degrees, not {} to {}", limit, Limits::kLeast, Limits::kMost);
  }
  if (model_.kind != ModelKind::pose) classifier_.emplace(model_);
  if (model_.kind == ModelKind::pose) {
    locator_.emplace(model_, std::move(search));
  } else if (model_.kind == ModelKind::face_crop) {
    locator_.emplace(*built_in_model("general"), std::move(search));
  }
}

std::vector<Detection> Recogniser::recognise(const ImageView& picture, Scratch& scratch,
                                             float box_scale) const {
  if (!locator_) return {classify(picture, {}, scratch)};
  std::vector<Detection> faces;
  for (const Pose& pose : locator_->search(picture, locator_->min_face(picture), scratch.locator)) {
    Detection face = describe(picture, pose, scratch);
    face.id = static_cast<int>(faces.size());
    face.box = pose.box.scaled(box_scale);
    faces.push_back(std::move(face));
  }
  return faces;
}

Detection Recogniser::classify(const ImageView& picture, Box box, Scratch& scratch) const {
  return classifier_->classify(encode_crop(picture, box, model_.main().encoding).data(),
                               scratch.classifier);
}

Detection Recogniser::describe(const ImageView& picture, const Pose& pose, Scratch& scratch) const {
  Detection face = classifier_ ? classify(picture, pose.box, scratch) : Detection{};
  face.box = pose.box;
  face.expected_error = pose.expected_error;
  const SearchThresholds& limits = locator_->thresholds();
  if (pose.face_score < limits.obscure_score || pose.expected_error > limits.obscure_error) {
    face.doubt = "the face is too hidden, blurred or dark to be sure";
    face.is_obscure = true;
  } else if (classifier_ && quarter_turns(pose.rotation) != 0) {
    face.doubt = "the head lies on its side or is inverted, and this model knows upright ones";
    face.is_obscure = true;
  }
  if (!classifier_) turn(face, pose.rotation);
  return face;
}

void Recogniser::turn(Detection& face, const Rotation& pose) const {
  Detection verdict = judge(model_, direction_scores(bearing_of(pose), model_.limits));
  if (verdict.is_certain() && degrees_to_boundary(verdict.scores) <
                                  locator_->thresholds().boundary_share * face.expected_error) {
    verdict.doubt = "too close to call for a face that is so hard to see";
  }
  if (may_be_lying_or_tipped(pose, model_.limits)) {
    verdict.doubt = "the head may be lying on its side, or tipped far back or forward";
  }
  face.direction = std::move(verdict.direction);
  face.confidence = verdict.confidence;
  face.scores = std::move(verdict.scores);
  face.angles = to_angles(pose);
  if (!face.is_obscure) face.doubt = std::move(verdict.doubt);
}

bool Recogniser::may_hold_smaller(float long_side, const std::vector<Detection>& faces) const {
  constexpr float kFewestPixels = 20;
  if (!locator_ || locator_->options().min_face > 0) return false;
  const float limit = locator_->thresholds().min_face * long_side;
  return limit >= kFewestPixels && (faces.empty() || faces.back().box->size() < 1.25F * limit);
}

Matrix Recogniser::network_input(const ImageView& picture, const Detection& face) const {
  if (classifier_) return encode_crop(picture, face.box.value_or(Box{}), model_.main().encoding);
  Matrix input;
  locator_->estimator().encode(picture, *face.box, input);
  return to_unit_range(input);
}

}  // namespace facedir
