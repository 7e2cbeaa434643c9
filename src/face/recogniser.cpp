#include "face/recogniser.hpp"

#include <utility>

#include "base/error.hpp"
#include "face/verdict.hpp"
#include "image/encoder.hpp"

namespace facedir {
namespace {

constexpr float kPoorCropError = 16;  // degrees that the pose network expects to be off by
constexpr float kPoorCropScore = 0;   // log-odds of a face

}  // namespace

ReadOptions read_options_for(const std::optional<Locator>& locator) {
  if (!locator) return {16 * kClassicInput.width};
  constexpr float kFaceInCrop = 36;  // pixels
  const float asked = locator->options().min_face;
  const float share = asked > 0 ? std::clamp(asked, 1e-4F, kDefaultMinFace) : kDefaultMinFace;
  return {static_cast<int>(kFaceInCrop / share)};
}

Recogniser::Recogniser(Model model, SearchOptions search) : model_(std::move(model)) {
  if (model_.kind == ModelKind::finder) {
    throw Error("this model is only a finder; train a pose network onto it with --recipe pose");
  }
  if (model_.kind != ModelKind::pose) classifier_.emplace(model_);
  if (model_.kind == ModelKind::pose) {
    locator_.emplace(model_, std::move(search));
  } else if (model_.kind == ModelKind::face_crop) {
    locator_.emplace(load_model("general"), std::move(search));
  }
}

std::vector<Face> Recogniser::recognise(const Picture& grey, Scratch& scratch) const {
  const cv::Mat& pixels = grey.pixels;
  if (!locator_) return {classifier_->classify(encode_frame(pixels).data(), scratch.classifier)};
  std::vector<Face> faces;
  for (const Pose& pose :
       locator_->search(pixels, locator_->min_face(pixels.size()), scratch.locator)) {
    Face face = describe(pixels, pose, scratch);
    face.id = static_cast<int>(faces.size());
    face.box = {pose.box.tl() * grey.reduction, pose.box.size() * grey.reduction};
    faces.push_back(std::move(face));
  }
  return faces;
}

Face Recogniser::describe(const cv::Mat& grey, const Pose& pose, Scratch& scratch) const {
  Face face;
  if (classifier_) {
    face = classifier_->classify(encode_crop(grey, pose.box).data(), scratch.classifier);
  } else {
    face = judge(model_, direction_scores(bearing_of(pose.rotation)));
    face.angles = to_angles(pose.rotation);
  }
  face.box = pose.box;
  if (pose.face_score < kPoorCropScore || pose.expected_error > kPoorCropError) {
    face.doubt = "the face is too hidden, blurred or dark to be sure";
    face.is_obscure = true;
  }
  return face;
}

Matrix Recogniser::network_input(const cv::Mat& grey, const Face& face) const {
  if (!face.box) return encode_frame(grey);
  if (classifier_) return encode_crop(grey, *face.box);
  Matrix input;
  locator_->estimator().encode(grey, *face.box, input);
  return to_unit_range(input);
}

}  // namespace facedir
