#include "learn/jitter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/names.hpp"
#include "image/encoder.hpp"
#include "model/model.hpp"

namespace facedir {
namespace {

constexpr int kRows = kClassicInput.height;
constexpr int kColumns = kClassicInput.width;
using SmallPicture = Eigen::Array<float, kRows, kColumns, Eigen::RowMajor>;

// Each result row is a blend of two source rows, slid sideways: that covers shifts, a vertical
// zoom and a lean in pure vector work, several times faster than a general warp.
void slide_rows(Eigen::Map<SmallPicture> picture, Point shift, float zoom, float lean) {
  constexpr int kMargin = 8;
  Eigen::Array<float, kRows, kColumns + 2 * kMargin, Eigen::RowMajor> source;
  for (int y = 0; y < kRows; ++y) {
    source.row(y).head<kMargin>().setConstant(picture(y, 0));
    source.row(y).segment<kColumns>(kMargin) = picture.row(y);
    source.row(y).tail<kMargin>().setConstant(picture(y, kColumns - 1));
  }
  for (int y = 0; y < kRows; ++y) {
    const float from_middle = static_cast<float>(y) - (kRows - 1) / 2.0F;
    const float down =
        std::clamp((kRows - 1) / 2.0F + from_middle / zoom + shift.y, 0.0F, kRows - 1.001F);
    const float across =
        std::clamp(kMargin + shift.x + lean * from_middle, 0.0F, 2 * kMargin - 0.001F);
    const int top = static_cast<int>(down);
    const int left = static_cast<int>(across);
    const float lower = down - static_cast<float>(top);
    const float further = across - static_cast<float>(left);
    const auto line = [&](int row) {
      return (1 - further) * source.row(row).segment<kColumns>(left) +
             further * source.row(row).segment<kColumns>(left + 1);
    };
    picture.row(y) = (1 - lower) * line(top) + lower * line(top + 1);
  }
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

Augmentation make_jitter(Input input, std::vector<int> mirrored) {
  return [input, mirrored = std::move(mirrored)](Random& random, float* values, float* target) {
    Eigen::Map<SmallPicture> picture(values);
    if (!mirrored.empty() &&
        random.chance(input == Input::face ? 0.5F : 0.25F)) {  // rooms have sides
      picture.rowwise().reverseInPlace();
      for (int index = 0; index < std::ssize(mirrored); ++index) {
        if (mirrored[index] > index) std::swap(target[index], target[mirrored[index]]);
      }
    }
    const Point shift{random.within(1.5F), random.within(1)};
    const float zoom = 1 + random.within(0.12F);
    slide_rows(picture, shift, zoom, random.within(0.1F));
    // Other clothes and a hidden patch keep the network from knowing people instead of poses.
    if (input == Input::frame && random.chance(0.5F)) {
      auto shirt = picture.bottomRows(4 + random.below(8));
      shirt *= random.uniform();
      shirt += random.uniform(0, 0.4F);
    }
    if (random.chance(0.3F)) {
      const int width = 4 + random.below(10);
      const int height = 4 + random.below(10);
      const int left = random.below(kColumns - width + 1);
      const int top = random.below(kRows - height + 1);
      picture.block(top, left, height, width) = random.uniform(0, 0.6F);
    }
    const float pivot = input == Input::face ? 0.5F : 0;  // a crop's grey is its mean
    const float gain = random.log_uniform(1 / 1.5F, 1.5F);
    picture = (picture - pivot) * gain + (pivot + random.within(0.05F));
  };
}

Augmentation with_mixup(const Examples& others, Augmentation jitter) {
  return [&others, jitter = std::move(jitter)](Random& random, float* input, float* target) {
    if (random.chance(0.5F)) {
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
