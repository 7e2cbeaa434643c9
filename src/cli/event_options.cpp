#include "cli/event_options.hpp"

namespace facedir {

void EventChoices::declare(Options& options) {
  options.flag("events", prints_events, "print only entering and leaving a direction");
  options.custom("gestures", "", "with --events, also nods, shakes and tilts",
                 [this](const std::string& /*none*/) {
                   prints_gestures = true;
                   events.gestures = all_gestures();
                 });
  options.custom(
      "hold", "SECONDS",
      "how long a direction takes to become hold-DIRECTION (default: 1.5, where that is bound)",
      [this](const std::string& text) {
        events.hold = parse_value<double>(text, {0.1, 600});
      });
  options.value("dwell", "SECONDS", events.dwell, "how long a direction must hold to count",
                {0, 60});
  options.value("hysteresis", "GAP", events.hysteresis, "the lead in score that switching takes",
                {0, 0.95});
  options.value("rest", "CLASS", events.rest,
                "the class that fires nothing (default: rest or straight)");
  options.flag("no-smoothing", is_unsmoothed, "judge events and keys by each frame's own angles");
}

Angles parse_centre(const std::string& text) {
  std::vector<std::string> parts = split(text, ',');
  if (parts.size() == 2) parts.emplace_back("0");
  if (parts.size() != 3) throw Error("'{}' is not YAW,PITCH", text);
  const auto angle = [&](int index) { return parse_value<float>(parts[index], {-90, 90}); };
  return {angle(0), angle(1), angle(2)};
}

}  // namespace facedir
