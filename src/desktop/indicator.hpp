#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "live/controller.hpp"
#include "modules/modules.hpp"

namespace facedir {

// What the indicator shows, in whole pixels, so that it is drawn only when it has changed.
struct IndicatorView {
  enum class State { steering, dragging, paused, lost, no_frames, centring, returning };

  State state = State::lost;
  std::optional<cv::Point> head;  // on the map
  std::string direction;          // that the head is in
  std::string fired;
  std::string awaited;
  int progress = 0;  // percent, of `awaited` or the prompt
  std::string prompt;
  std::optional<Direction> arrow;
  bool is_holding = false;

  bool operator==(const IndicatorView&) const = default;
};

IndicatorView view_of(const VideoUpdate& update, const ControlStatus& status, bool has_frames,
                      Limits limits = {});

// BGR.
cv::Mat draw_indicator(const IndicatorView& view, const ControlOptions& options);

// The small window that stands in for the dashboard while steering.
class Indicator {
 public:
  Indicator(ControlOptions options, Limits limits)
      : options_(std::move(options)), limits_(limits) {}

  void show(const VideoUpdate& update, const ControlStatus& status, bool has_frames);

 private:
  ControlOptions options_;
  Limits limits_;
  std::unique_ptr<Overlay> overlay_ = desktop_module().open_overlay();
  std::optional<IndicatorView> shown_;
  double last_drawn_ = 0;
};

}  // namespace facedir
