#include "live/prompts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace facedir {

std::optional<Prompts::Step> Prompts::at(double time) {
  if (!start_) start_ = time;
  const double elapsed = std::max(time - *start_, 0.0) + 1e-6;
  const auto pose = static_cast<std::size_t>(elapsed / (lead_ + hold_));
  if (pose >= poses_.size()) return std::nullopt;
  const double within = std::fmod(elapsed, lead_ + hold_);
  const bool is_holding = within >= lead_;
  const std::string text = fmt::format("{}/{}  {}: {}", pose + 1, poses_.size(),
                                       is_holding ? "Hold" : "Get ready", poses_[pose]);
  return Step{pose, is_holding, std::exchange(last_text_, text) != text,
              is_holding ? (within - lead_) / hold_ : within / lead_, text};
}

bool Prompts::keeps_frame(double time) {
  if (last_kept_ && time - *last_kept_ < kSpacing) return false;
  last_kept_ = time;
  return true;
}

}  // namespace facedir
