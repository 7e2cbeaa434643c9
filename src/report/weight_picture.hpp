#pragma once

#include <opencv2/core/mat.hpp>

#include "model/model.hpp"

namespace facedir {

// From [0,1] to 8-bit grey.
cv::Mat grey_levels(Matrix values);

// Each first-layer unit's weights as a 30x32 picture, light for positive and dark for negative,
// beside bars for the weights that lead from it to the outputs. BGR. Needs a 960-input model.
cv::Mat draw_weights(const Model& model);

}  // namespace facedir
