#pragma once

#include <cstdint>
#include <optional>

#include "data/dataset.hpp"
#include "data/fingerprint.hpp"
#include "face/angles.hpp"

namespace facedir {

// A sample as training and evaluation both see it.
struct SamplePicture {
  Picture picture;
  std::uint64_t fingerprint = 0;

  ImageView view() const { return view_of(picture.pixels); }

  // A row's labelled box, in the pixels of `picture`.
  std::optional<Box> box_of(const Sample& row) const {
    return row.box ? std::optional(row.box->scaled(1 / picture.reduction)) : std::nullopt;
  }
};

// From a row's angles, if it has yaw and pitch. A missing roll counts as 0.
std::optional<Rotation> rotation_of(const Sample& row);

// `enough_pixels` is as in ReadOptions. Throws if the picture cannot be read.
SamplePicture read_sample(const Sample& sample, int enough_pixels,
                          std::string_view scheme = kFingerprintScheme);

}  // namespace facedir
