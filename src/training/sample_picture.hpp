#pragma once

#include <cstdint>
#include <optional>

#include "data/dataset.hpp"
#include "media/picture.hpp"

namespace facedir {

// A sample as training and evaluation both see it.
struct SamplePicture {
  Picture picture;
  std::optional<Box> box;  // the labelled one, in the pixels of `picture`
  std::uint64_t fingerprint = 0;

  ImageView view() const { return view_of(picture.pixels); }
};

// `enough_pixels` is as in ReadOptions. Throws if the picture cannot be read.
SamplePicture read_sample(const Sample& sample, int enough_pixels);

}  // namespace facedir
