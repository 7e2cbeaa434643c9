#include "training/sample_picture.hpp"

#include <cmath>

namespace facedir {

std::optional<Rotation> rotation_of(const Sample& row) {
  if (!row.angles || std::isnan((*row.angles)[0] + (*row.angles)[1])) return std::nullopt;
  const auto [yaw, pitch, roll] = row.angles->val;
  return to_rotation({yaw, pitch, std::isnan(roll) ? 0 : roll});
}

SamplePicture read_sample(const Sample& sample, int enough_pixels, std::string_view scheme) {
  const std::string bytes = read_picture_file(sample.path);
  SamplePicture result{decode_picture(bytes, sample.path, {enough_pixels})};
  result.fingerprint = fingerprint(sample.path, bytes, result.picture, scheme);
  return result;
}

}  // namespace facedir
