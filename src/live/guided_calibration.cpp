#include "live/guided_calibration.hpp"

#include <utility>

namespace facedir {

std::optional<Prompts::Step> GuidedCalibration::advance(const std::optional<Rotation>& pose,
                                                        double time) {
  using enum Direction;
  if (!prompts_) {
    const bool was_waiting = std::exchange(is_waiting_, !pose);
    if (!pose) return Prompts::Step{.is_new = !was_waiting, .text = "Face the camera to calibrate"};
    prompt_for({straight, left, right, up, down});
  }
  std::optional<Prompts::Step> step = prompts_->at(time);
  const bool is_past_centre = !is_retrying_ && (!step || step->pose > 0);
  if (is_past_centre && (!step || step->is_new) && !learn_calibration(held_)) {
    prompts_.reset();
    return advance(pose, time);
  }
  if (!step) {
    if (std::exchange(is_retrying_, true)) return std::nullopt;
    const Calibration learned = result();
    std::vector<Direction> failed;
    for (const Direction direction : {left, right, up, down}) {
      if (!learned.range.at(static_cast<std::size_t>(direction))) failed.push_back(direction);
    }
    prompt_for(std::move(failed));
    return advance(pose, time);
  }
  step->arrow = poses_.at(step->pose);
  if (step->is_holding && pose) held_.at(static_cast<std::size_t>(*step->arrow)).push_back(*pose);
  return step;
}

void GuidedCalibration::prompt_for(std::vector<Direction> poses) {
  constexpr std::array kVerbs{"turn left", "turn right", "look up", "look down"};
  poses_ = std::move(poses);
  std::vector<std::string> texts;
  for (const Direction pose : poses_) {
    const auto index = static_cast<std::size_t>(pose);
    held_.at(index).clear();
    texts.push_back(pose == Direction::straight
                        ? "look at the middle of the screen"
                        : kVerbs.at(index) + std::string(is_retrying_ ? " again, a little further"
                                                                      : ", as far as is easy"));
  }
  prompts_.emplace(std::move(texts), 2, 1);
}

}  // namespace facedir
