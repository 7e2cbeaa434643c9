#include "desktop/indicator.hpp"

#include <opencv2/imgproc.hpp>

#include "base/names.hpp"
#include "desktop/drawing.hpp"
#include "face/verdict.hpp"
#include "report/overlay.hpp"

namespace facedir {
namespace {

constexpr int kIndicatorWidth = 220;
constexpr int kPad = 10;
constexpr int kLine = 17;
constexpr float kPixelsADegree = 2;
const cv::Rect kMap(kPad, 34, kIndicatorWidth - 2 * kPad, 116);
const cv::Point kMapCentre = (kMap.tl() + kMap.br()) / 2;
const cv::Scalar kGreen(140, 222, 84);
const cv::Scalar kAmber(66, 184, 250);
const cv::Scalar kRed(110, 110, 250);

void draw_centred(cv::Mat& picture, const std::string& text, int baseline, int height,
                  const cv::Scalar& colour) {
  height = fitting_height(text, height, picture.cols - 2 * kPad);
  draw_text(picture, text, {(picture.cols - text_width(text, height)) / 2, baseline}, height,
            colour);
}

cv::Mat draw_calibration(const IndicatorView& view) {
  cv::Mat picture(250, 420, CV_8UC3, shade(22));
  const cv::Scalar colour = view.is_holding ? kGreen : shade(235);
  draw_arrow(picture, view.arrow.value_or(Direction::straight), {picture.cols / 2, 95}, 70, colour);
  const std::size_t colon = view.prompt.find(": ");
  draw_centred(picture, view.prompt.substr(0, colon), 197, 13, colour);
  if (colon != std::string::npos)
    draw_centred(picture, view.prompt.substr(colon + 2), 223, 13, shade(235));
  draw_bar(picture, {0, picture.rows - 8, picture.cols, 8}, view.progress / 100.0, colour);
  return picture;
}

// As in a mirror: the head's dot, the box that it leaves to fire a direction, and their arrows.
void draw_map(cv::Mat& picture, const IndicatorView& view, const Bindings& bindings,
              const cv::Scalar& colour) {
  constexpr float kLead = 3;  // degrees past a boundary at which the usual hysteresis is overcome
  const cv::Point half(cvRound((kSidewaysBoundary + kLead) * kPixelsADegree),
                       cvRound((kVerticalBoundary + kLead) * kPixelsADegree));
  cv::rectangle(picture, kMap, shade(38), cv::FILLED);
  cv::rectangle(picture, kMapCentre - half, kMapCentre + half, shade(26), cv::FILLED);
  cv::rectangle(picture, kMapCentre - half, kMapCentre + half, shade(90));
  cv::drawMarker(picture, kMapCentre, shade(90), cv::MARKER_CROSS, 9);
  const std::array<cv::Point, 4> places{
      {{-half.x - 22, 0}, {half.x + 22, 0}, {0, -half.y - 8}, {0, half.y + 8}}};
  for (std::size_t index = 0; index < places.size(); ++index) {
    const std::string name = name_of(static_cast<Direction>(index));
    if (!bindings.contains(name) && !bindings.contains(hold_name(name))) continue;
    draw_arrow(picture, static_cast<Direction>(index), kMapCentre + places.at(index),
               index < 2 ? 9 : 6, view.direction == name ? colour : shade(150));
  }
  if (view.head) {
    cv::circle(picture, *view.head, 7, shade(10), cv::FILLED, cv::LINE_AA);
    cv::circle(picture, *view.head, 5, colour, cv::FILLED, cv::LINE_AA);
    if (view.awaited.empty()) return;
    cv::ellipse(picture, *view.head, {11, 11}, -90, 0, 3.6 * view.progress, shade(240), 2,
                cv::LINE_AA);
  } else {  // a model without angles
    draw_centred(picture, view.direction, kMapCentre.y - 12, 11, colour);
  }
}

}  // namespace

IndicatorView view_of(const VideoUpdate& update, const ControlStatus& status, bool has_frames,
                      Limits limits) {
  using enum IndicatorView::State;
  IndicatorView view{.fired = status.fired,
                     .awaited = status.awaited,
                     .progress = 4 * cvRound(25 * std::min(status.progress, 1.0F))};
  if (const auto& prompt = update.prompt) {
    return {.progress = 2 * cvRound(50 * prompt->progress),
            .prompt = prompt->text,
            .arrow = prompt->arrow,
            .is_holding = prompt->is_holding};
  }
  const Detection* user = update.user();
  if (user == nullptr) {
    view.state = has_frames ? lost : no_frames;
    return view;
  }
  view.state = status.is_paused ? paused : (status.is_dragging ? dragging : steering);
  if (update.phase != VideoPhase::steering)
    view.state = update.phase == VideoPhase::centring ? centring : returning;
  view.direction = user->direction;
  if (user->angles) {
    Point aim = aim_of(to_rotation(*user->angles)) * kPixelsADegree;
    aim = {aim.x * kSidewaysBoundary / limits.sideways,
           aim.y * kVerticalBoundary / limits.vertical};
    const auto within = [](float at, int side) {
      return std::clamp(cvRound(at), 6 - side / 2, side / 2 - 6);
    };
    view.head = kMapCentre + cv::Point(within(aim.x, kMap.width), within(-aim.y, kMap.height));
  }
  return view;
}

cv::Mat draw_indicator(const IndicatorView& view, const ControlOptions& options) {
  if (!view.prompt.empty()) return draw_calibration(view);
  const std::array<std::pair<const char*, cv::Scalar>, 7> headings{
      {{"steering", kGreen},
       {"dragging", kGreen},
       {"paused", kAmber},
       {"face lost", kRed},
       {"waiting for the camera", kRed},
       {"look at the middle", kAmber},
       {"look at the middle", kAmber}}};
  const auto& [heading, colour] = headings.at(static_cast<std::size_t>(view.state));
  int baseline = kMap.br().y + 4;
  cv::Mat picture(baseline + kLine * static_cast<int>(options.bindings.size()) + 8, kIndicatorWidth,
                  CV_8UC3);
  picture.setTo(shade(22));  // the constructor's own fill takes as long as all the drawing
  cv::rectangle(picture, {0, 0, kIndicatorWidth, 26}, colour, cv::FILLED);
  draw_centred(picture, heading, 18, 11, shade(10));
  draw_map(picture, view, options.bindings, colour);
  for (const auto& [trigger, action] : options.bindings) {
    baseline += kLine;
    const cv::Rect row(kPad / 2, baseline - 12, kIndicatorWidth - kPad, kLine);
    if (trigger == view.awaited) draw_bar(picture, row, view.progress / 100.0, shade(105));
    if (trigger == view.fired) cv::rectangle(picture, row, colour, cv::FILLED);
    const bool is_paused = view.state == IndicatorView::State::paused;
    const bool pauses = action.kind == Action::Kind::pause;
    const cv::Scalar ink = shade(trigger == view.fired ? 10 : (is_paused && !pauses ? 95 : 225));
    const std::string name = is_paused && pauses ? "resume" : action.name;
    const int height = fitting_height(trigger + "  " + name, 9, kMap.width);
    draw_text(picture, trigger, {kPad, baseline}, height, ink);
    draw_text(picture, name, {kMap.br().x - text_width(name, height), baseline}, height, ink);
  }
  return picture;
}

void Indicator::show(const VideoUpdate& update, const ControlStatus& status, bool has_frames) {
  constexpr double kLeastInterval = 0.09;  // seconds; drawing costs more than following a face
  const IndicatorView view = view_of(update, status, has_frames, limits_);
  cv::Mat picture;
  if (view != shown_ &&
      (!shown_ || view.state != shown_->state || update.clock - last_drawn_ > kLeastInterval)) {
    cv::cvtColor(draw_indicator(view, options_), picture, cv::COLOR_BGR2BGRA);
    shown_ = view;
    last_drawn_ = update.clock;
  }
  overlay_->show(picture, !shown_->prompt.empty(), status.pointer);
}

}  // namespace facedir
