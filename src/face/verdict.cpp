#include "face/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace facedir {

Bearing bearing_of(const Rotation& rotation, float caution) {
  const Eigen::Vector3f toward = facing(turned(rotation, -quarter_turns(rotation, caution)));
  const auto degrees = [](float sine) {
    return std::asin(std::clamp(sine, -1.0F, 1.0F)) / kDegree;
  };
  return {degrees(-toward[0]), degrees(-toward[1])};
}

constexpr float kSharpness = 0.26F;  // log-odds per degree

float degrees_to_boundary(std::vector<float> scores) {
  std::ranges::sort(scores, std::greater{});
  return std::log(scores[0] / scores[1]) / kSharpness;
}

std::vector<float> direction_scores(Bearing bearing, Limits limits) {
  const float left = -bearing.right - limits.sideways;
  const float right = bearing.right - limits.sideways;
  // People call a head that is turned well aside left or right, even if it is also tilted.
  const float tilt_needed = limits.vertical + 0.5F * std::max({left, right, 0.0F});
  std::vector<float> scores{left, right, bearing.up - tilt_needed, -bearing.up - tilt_needed, 0};
  for (float& score : scores) score = std::exp(kSharpness * score);
  const float total = std::reduce(scores.begin(), scores.end());
  for (float& score : scores) score /= total;
  return scores;
}

std::string direction_of(const Rotation& rotation) {
  const std::vector<float> scores = direction_scores(bearing_of(rotation));
  return names_of(Direction{}).at(std::ranges::max_element(scores) - scores.begin());
}

bool may_be_lying_or_tipped(const Rotation& rotation, Limits limits) {
  const auto direction = [&](float caution) {
    const std::vector<float> scores = direction_scores(bearing_of(rotation, caution), limits);
    return std::ranges::max_element(scores) - scores.begin();
  };
  return quarter_turns(rotation, 0) != quarter_turns(rotation, 1.5F) &&
         direction(0) != direction(1.5F);
}

Detection judge(const Model& model, std::vector<float> outputs) {
  const auto top = std::ranges::max_element(outputs) - outputs.begin();
  auto second = top == 0 ? 1 : 0;
  for (int index = 0; index < std::ssize(outputs); ++index) {
    if (index != top && outputs[index] > outputs[second]) second = index;
  }
  for (float& output : outputs) output = std::fmin(std::fmax(output, 0.0F), 1.0F);
  Detection face;
  face.direction = model.classes[top];
  face.confidence = outputs[top] - outputs[second];
  face.scores = std::move(outputs);
  if (face.confidence < model.min_confidence || face.confidence == 0) {
    face.doubt =
        fmt::format("too close to call between {} and {}", face.direction, model.classes[second]);
  }
  return face;
}

}  // namespace facedir
