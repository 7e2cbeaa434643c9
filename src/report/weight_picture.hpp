#pragma once

#include <opencv2/core/mat.hpp>

#include "model/model.hpp"

namespace facedir {

// Throws unless it is a 960-input model.
void require_classifier(const Model& model);

// One unit's weights as 30x32 grey pixels, with 0 at 128.
cv::Mat unit_weights(const Layer& layer, int unit);

// Each first-layer unit's weights as a 30x32 picture, light for positive and dark for negative,
// beside bars for the weights that lead from it to the outputs. BGR. Needs a 960-input model.
cv::Mat draw_weights(const Model& model);

}  // namespace facedir
