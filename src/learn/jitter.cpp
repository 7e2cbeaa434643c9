#include "learn/jitter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/names.hpp"
#include "base/simd.hpp"
#include "image/encoder.hpp"
#include "model/model.hpp"

namespace facedir {
namespace {

constexpr int kRows = kClassicInput.height;
constexpr int kColumns = kClassicInput.width;
using SmallPicture = Eigen::Array<float, kRows, kColumns, Eigen::RowMajor>;

// Bilinear, with the rim repeated outward. `to_source` and `shift` are about the centre.
void warp(float* values, const Eigen::Matrix2f& to_source, Point shift) {
  const SmallPicture source = Eigen::Map<SmallPicture>(values);
  vectorised_loop(source.size(), [=, from = source.data()](auto at) {
    constexpr Point kCentre{(kColumns - 1) / 2.0F, (kRows - 1) / 2.0F};
    const float x = static_cast<float>(static_cast<int>(at) % kColumns) - kCentre.x;
    const int row = static_cast<int>(at) / kColumns;
    const float y = static_cast<float>(row) - kCentre.y;
    float across = clamped(to_source(0, 0) * x + to_source(0, 1) * y + kCentre.x + shift.x, 0,
                           kColumns - 1.001F);
    float down =
        clamped(to_source(1, 0) * x + to_source(1, 1) * y + kCentre.y + shift.y, 0, kRows - 1.001F);
    const int left = static_cast<int>(across);
    const int top = static_cast<int>(down);
    across -= static_cast<float>(left);
    down -= static_cast<float>(top);
    const int corner = top * kColumns + left;
    const float upper = from[corner] + across * (from[corner + 1] - from[corner]);
    const float lower =
        from[corner + kColumns] + across * (from[corner + kColumns + 1] - from[corner + kColumns]);
    values[at] = upper + down * (lower - upper);
  });
}

}  // namespace

std::vector<int> mirror_classes(const std::vector<std::string>& classes, Task task) {
  std::vector<int> result;
  for (const std::string& name : classes) {
    if (task == Task::person || (task == Task::direction && !from_name<Direction>(name))) return {};
    const std::string twin = name == "left" ? "right" : (name == "right" ? "left" : name);
    const auto found = std::ranges::find(classes, twin);
    if (found == classes.end()) return {};
    result.push_back(static_cast<int>(found - classes.begin()));
  }
  return result;
}

Augmentation make_jitter(Input input, std::vector<int> mirrored, float strength) {
  return [=, mirrored = std::move(mirrored)](Random& random, float* values, float* target) {
    Eigen::Map<SmallPicture> picture(values);
    const bool is_face = input == Input::face;
    const float reach = is_face ? 0.3F * strength : strength;  // a crop is well placed already
    const float zoom = 1 + random.within(0.18F * reach);
    const float turn = random.within(0.12F * strength);
    const float lean = random.within(0.1F * strength);
    Eigen::Matrix2f to_source;
    to_source << 1 / zoom, turn + lean, -turn, 1 / (zoom + random.within(0.12F * strength));
    if (!mirrored.empty() && random.chance(is_face ? 0.5F : 0.25F)) {  // rooms have sides
      to_source.row(0) *= -1;
      for (int index = 0; index < std::ssize(mirrored); ++index) {
        if (mirrored[index] > index) std::swap(target[index], target[mirrored[index]]);
      }
    }
    warp(values, to_source, {random.within(2 * reach), random.within(1.3F * reach)});
    // Other clothes and a hidden patch keep the network from knowing people instead of poses.
    if (!is_face && random.chance(0.5F)) {
      auto shirt = picture.bottomRows(4 + random.below(8));
      shirt *= random.uniform();
      shirt += random.uniform(0, 0.4F);
    }
    if (random.chance(0.7F * reach * strength)) {
      const int width = 4 + random.below(10);
      const int height = 4 + random.below(10);
      const int left = random.below(kColumns - width + 1);
      const int top = random.below(kRows - height + 1);
      picture.block(top, left, height, width) = random.uniform(0, 0.6F);
    }
    const float pivot = is_face ? 0.5F : 0;  // a crop's grey is its mean
    const float gain = std::exp(random.within(0.4F * reach));
    const float offset = pivot * (1 - gain) + random.within(0.05F * reach);
    vectorised_loop(picture.size(), [=](auto at) { values[at] = values[at] * gain + offset; });
  };
}

Augmentation with_mixup(const Examples& others, Augmentation jitter, float chance) {
  return
      [&others, chance, jitter = std::move(jitter)](Random& random, float* input, float* target) {
        if (random.chance(chance)) {
          const int other = random.below(others.size());
          const float share = random.uniform(0, 0.4F);
          Eigen::Map<Row> pixels(input, others.inputs.cols());
          Eigen::Map<Row> targets(target, others.targets.cols());
          pixels += share * (others.inputs.row(other) - pixels);
          targets += share * (others.targets.row(other) - targets);
        }
        jitter(random, input, target);
      };
}

}  // namespace facedir
