#pragma once

#include <array>
#include <string>

#include "image/image_view.hpp"
#include "nn/network.hpp"

// From a picture to a network's input. Training, classifying and video all come through here.

namespace facedir {

constexpr Shape kClassicInput{30, 32, 1};

// What is done to grey values in [0,1]; `describe` gives each formula.
//   standard   mean 0 and deviation 1
//   centre     the same, judged by the middle alone, so that a bright ground cannot flatten a face
//   local      each pixel against its neighbourhood: a face looks the same in shadow as in sun
//   logarithm  so that less light only shifts the values
enum class Normalisation { none, standard, centre, local, logarithm };
constexpr auto names_of(Normalisation /*tag*/) {
  return std::array{"none", "standard", "centre", "local", "logarithm"};
}

struct Encoding {
  // The side of a face's crop, in face sizes; a face's size is the longer side of its box.
  // 0: the whole picture.
  float margin = 0;
  Normalisation normalisation = Normalisation::none;
  bool is_unit_range = false;  // then brought back into [0,1], as sigmoid networks like it
};

// What `train` gives a 960-input network.
constexpr Encoding kFrameEncoding{};
constexpr Encoding kCropEncoding{1.35F, Normalisation::local, true};

// The square that a face's crop shows.
Box crop_region(Box box, const Encoding& encoding = kCropEncoding);

// Fills `input`, at its own size, from the crop around `box` or from the whole picture.
void encode(const ImageView& picture, Box box, const Encoding& encoding, Matrix& input);

Matrix encode_frame(const ImageView& picture);
Matrix encode_crop(const ImageView& picture, Box box, const Encoding& encoding = kCropEncoding);

// `result` has the size of `picture`, and may be the same matrix.
void normalise(const Eigen::Ref<const Matrix>& picture, Normalisation how,
               Eigen::Ref<Matrix> result);

// Normalised values in [0,1], cut off at ±2.5.
Matrix to_unit_range(const Matrix& normalised);

// In words, for people who feed an exported network.
std::string describe(const Encoding& encoding, Shape input);

}  // namespace facedir
