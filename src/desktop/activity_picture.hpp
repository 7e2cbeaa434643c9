#pragma once

#include <opencv2/core/mat.hpp>

#include "face/detection.hpp"
#include "face/hidden_units.hpp"

namespace facedir {

// The lecture at work, from left to right: the 30x32 input, the hidden units lit by their outputs,
// and the outputs with the gap between the top two.
class ActivityPicture {
 public:
  static constexpr int kWidth = 920;
  static constexpr int kHeight = 250;

  // `model` must outlive the picture. Throws unless it is a 960-input model.
  explicit ActivityPicture(const Model& model) : model_(model), hidden_(model) {}

  // BGR. `face` is the model's answer to `input`; without one, every unit is dark.
  cv::Mat draw(const Matrix& input, const Detection* face, bool mirrored = false) const;

 private:
  void draw_hidden(cv::Mat& picture, const Row& outputs, bool mirrored) const;
  void draw_outputs(cv::Mat& picture, const Detection* face) const;

  const Model& model_;
  HiddenUnits hidden_;
};

}  // namespace facedir
