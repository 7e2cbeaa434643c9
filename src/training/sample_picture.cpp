#include "training/sample_picture.hpp"

namespace facedir {

SamplePicture read_sample(const Sample& sample, int enough_pixels) {
  const std::string bytes = read_picture_file(sample.path);
  SamplePicture result{decode_picture(bytes, sample.path, {enough_pixels}), std::nullopt,
                       fingerprint(sample.path, bytes)};
  if (sample.box) result.box = sample.box->scaled(1 / result.picture.reduction);
  return result;
}

}  // namespace facedir
