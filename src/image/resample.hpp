#pragma once

#include "image/image_view.hpp"
#include "nn/matrix.hpp"

namespace facedir {

// Fills `result` with the area means of a region of a picture, as grey in [0,1]; where it
// enlarges, that is bilinear. The region may lie between pixels or reach outside the picture, where
// all is black. Of a colour picture, only the pixels that are used are made grey.
void resample(const ImageView& picture, Box region, Eigen::Ref<Matrix> result);

// Likewise for grey values, which keep their scale.
void resample(const Matrix& picture, Box region, Eigen::Ref<Matrix> result);

inline Box whole(const Matrix& picture) {
  return {0, 0, static_cast<float>(picture.cols()), static_cast<float>(picture.rows())};
}

}  // namespace facedir
