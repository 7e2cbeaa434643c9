#include "support/puppet.hpp"

#include <algorithm>
#include <cmath>

#include "image/resample.hpp"

// Lengths are in face sizes, from the middle of the head: x right, y down, z into the picture.

namespace facedir::test {
namespace {

constexpr int kSkinSide = 256;

}  // namespace

Puppet::Puppet(const Recogniser& recogniser, const ImageView& portrait, int width, int height)
    : skin_(kSkinSide, kSkinSide),
      width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height),
      grain_(2 * pixels_.size()) {
  Recogniser::Scratch scratch;
  const Box face = recogniser.recognise(portrait, scratch).at(0).box.value();
  resample(portrait, Box::around(face.centre(), 2 * face.size(), 2 * face.size()), skin_);
  for (float& value : grain_) value = random_.normal();
}

float Puppet::skin_at(float x, float y, float mouth) const {
  constexpr float kLips = 0.26F;
  const float gap = 0.09F * mouth * std::max(1 - 7 * x * x, 0.0F);
  if (y > kLips && y < kLips + gap * (1 - 40 * x * x)) return 0.05F;
  if (y > kLips) y = std::max(y - gap, kLips);
  const float column = std::clamp((x + 1) * kSkinSide / 2 - 0.5F, 0.0F, kSkinSide - 1.01F);
  const float row = std::clamp((y + 1) * kSkinSide / 2 - 0.5F, 0.0F, kSkinSide - 1.01F);
  const float* at = skin_.data() + static_cast<int>(row) * kSkinSide + static_cast<int>(column);
  const float right = column - static_cast<float>(static_cast<int>(column));
  const float top = at[0] + right * (at[1] - at[0]);
  const float bottom = at[kSkinSide] + right * (at[kSkinSide + 1] - at[kSkinSide]);
  return top + (row - static_cast<float>(static_cast<int>(row))) * (bottom - top);
}

ImageView Puppet::show(Angles turn, float mouth) {
  const Eigen::Vector3f radii(0.46F, 0.72F, 0.5F);
  const Eigen::Vector3f neck(0, 0.3F, 0.1F);
  const float size = 0.4F * static_cast<float>(height_);
  // Into the head's axes, and shrunk so that it is a unit sphere there.
  const Rotation back = to_rotation(turn).transpose();
  const Rotation shrunk = radii.cwiseInverse().asDiagonal() * back;
  const Eigen::Vector3f ray = shrunk.col(2).normalized();
  const Eigen::Vector3f step = shrunk.col(0) / size;
  const float* grain = grain_.data() + random_.below(pixels_.size());
  const auto [ray_x, ray_y, ray_z] = std::array{ray.x(), ray.y(), ray.z()};
  const auto [step_x, step_y, step_z] = std::array{step.x(), step.y(), step.z()};
  const auto [wide, tall] = std::array{radii.x(), radii.y()};
  const Point parallax{back(0, 2) / back(2, 2), back(1, 2) / back(2, 2)};
  std::uint8_t* pixel = pixels_.data();
  for (int row = 0; row < height_; ++row) {
    const Eigen::Vector3f left(
        -0.5F * static_cast<float>(width_) / size,
        (static_cast<float>(row) - 0.5F * static_cast<float>(height_)) / size, 0);
    const Eigen::Vector3f start = shrunk * (left - neck) + neck.cwiseQuotient(radii);
    auto [x, y, z] = std::array{start.x(), start.y(), start.z()};
    for (int column = 0; column < width_; ++column, x += step_x, y += step_y, z += step_z) {
      float value = 0.3F;
      const float along = x * ray_x + y * ray_y + z * ray_z;
      const float inside = 1 + along * along - (x * x + y * y + z * z);
      if (inside > 0) {
        const float depth = along + std::sqrt(inside);
        const Point surface{wide * (x - depth * ray_x), tall * (y - depth * ray_y)};
        Point at = surface;
        for (int round = 0; round < 3; ++round) {
          const float off = 90 * at.x * at.x + 35 * (at.y - 0.08F) * (at.y - 0.08F);
          at = surface - parallax * (0.11F / (1 + off + off * off / 2));
        }
        value += (skin_at(at.x, at.y, mouth) - value) * std::min(10 * inside, 1.0F);
      }
      *pixel++ =
          static_cast<std::uint8_t>(std::clamp(255 * value + noise * *grain++, 0.0F, 255.0F));
    }
  }
  return {pixels_.data(), width_, height_, width_};
}

}  // namespace facedir::test
