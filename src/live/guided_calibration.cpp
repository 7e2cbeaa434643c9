#include "live/guided_calibration.hpp"

#include "model/model.hpp"

namespace facedir {

GuidedCalibration::GuidedCalibration()
    : prompts_({"look at the middle of the screen", "turn left, as far as is easy",
                "turn right, as far as is easy", "look up, as far as is easy",
                "look down, as far as is easy"},
               2, 1) {}

std::optional<Prompts::Step> GuidedCalibration::advance(const std::optional<Rotation>& pose,
                                                        double time) {
  constexpr std::array kOrder{Direction::straight, Direction::left, Direction::right, Direction::up,
                              Direction::down};
  std::optional<Prompts::Step> step = prompts_.at(time);
  if (step && step->is_holding && pose) {
    held_.at(static_cast<std::size_t>(kOrder.at(step->pose))).push_back(*pose);
  }
  return step;
}

}  // namespace facedir
