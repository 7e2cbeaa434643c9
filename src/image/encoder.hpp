#pragma once

#include "image/image_view.hpp"
#include "nn/network.hpp"

// From a picture to a network's input. Training, classifying and video all come through here.

namespace facedir {

constexpr Shape kClassicInput{30, 32, 1};

// The side of a crop, in face sizes; a face's size is the longer side of its box.
constexpr float kCropMargin = 1.35F;

// The square that a face's crop shows.
Box crop_region(Box box);

// The classic encoding: the whole picture, area-averaged to 30x32, in [0,1].
Matrix encode_frame(const ImageView& picture);

// A face's crop at 30x32, with standard brightness and contrast, in [0,1].
Matrix encode_crop(const ImageView& picture, Box box);

// To mean 0 and deviation 1, or less where the picture is all but flat.
void standardise(Eigen::Ref<Matrix> picture);

// A standardised picture in [0,1], cut off at 2.5 deviations.
Matrix to_unit_range(const Matrix& standardised);

// Each pixel's difference from the mean of the 15x15 around it, over their mean absolute
// difference. A face then looks the same in shadow as in sun.
void normalise_locally(const Eigen::Ref<const Matrix>& picture, Eigen::Ref<Matrix> result);

}  // namespace facedir
