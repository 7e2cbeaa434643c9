#include "desktop/activity_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "desktop/drawing.hpp"
#include "media/opencv_bridge.hpp"
#include "report/overlay.hpp"
#include "report/weight_picture.hpp"

namespace facedir {
namespace {

constexpr int kPartsTop = 48;
constexpr int kPartsHeight = 180;
constexpr int kHiddenLeft = 246;
constexpr int kOutputsLeft = 668;

void heading(cv::Mat& picture, int left, const std::string& text) {
  draw_text(picture, text, {left, 32}, 10, shade(170));
  if (left < kHiddenLeft) return;
  const int y = kPartsTop + kPartsHeight / 2;
  cv::arrowedLine(picture, {left - 26, y}, {left - 8, y}, shade(120), 1, cv::LINE_AA, 0, 0.35);
}

cv::Mat enlarged(const Matrix& values, cv::Size size, bool mirrored) {
  cv::Mat result;
  cv::resize(grey_levels(values), result, size, 0, 0, cv::INTER_NEAREST);
  if (mirrored) cv::flip(result, result, 1);
  cv::cvtColor(result, result, cv::COLOR_GRAY2BGR);
  return result;
}

}  // namespace

cv::Mat ActivityPicture::draw(const Matrix& input, const Detection* face, bool mirrored) const {
  cv::Mat picture(kHeight, kWidth, CV_8UC3, shade(20));
  heading(picture, 20, "960 inputs");
  cv::Mat place = picture({20, kPartsTop, 192, kPartsHeight});
  place = shade(34);
  Row hidden = Row::Zero(std::ssize(hidden_.weights()));
  if (face != nullptr) {
    enlarged(input, place.size(), mirrored).copyTo(place);
    hidden = hidden_.outputs(input);
  }
  draw_hidden(picture, hidden, mirrored);
  draw_outputs(picture, face);
  return picture;
}

void ActivityPicture::draw_hidden(cv::Mat& picture, const Row& outputs, bool mirrored) const {
  const int units = hidden_.count();
  if (units == 0) return heading(picture, kHiddenLeft, "no hidden units");
  const auto shown = static_cast<int>(outputs.size());
  heading(picture, kHiddenLeft,
          fmt::format("{}{} hidden units: weights, lit by output",
                      shown < units ? fmt::format("{} of ", shown) : "", units));
  constexpr int kColumns = 8;
  const cv::Size tile(44, 41);
  for (int unit = 0; unit < shown; ++unit) {
    const double lit = outputs[unit];
    cv::Mat place =
        picture({{kHiddenLeft + unit % kColumns * 49, kPartsTop + unit / kColumns * 46}, tile});
    const cv::Scalar tint = cv::Scalar::all(0.3) * (1 - lit) + cv::Scalar(0.6, 1.4, 1.75) * lit;
    cv::multiply(enlarged(hidden_.weights()[unit], tile, mirrored), tint, place);
  }
}

void ActivityPicture::draw_outputs(cv::Mat& picture, const Detection* face) const {
  constexpr int kMostBars = 8;
  constexpr int kBarLeft = kOutputsLeft + 74;
  constexpr int kBarWidth = 120;
  const auto count = static_cast<int>(model_.classes.size());
  const std::vector<float> scores = face != nullptr ? face->scores : std::vector<float>(count);
  std::vector<int> ranked = ramp(count);
  std::ranges::stable_sort(ranked, std::greater{}, [&](int unit) { return scores[unit]; });
  std::vector<int> shown(ranked.begin(), ranked.begin() + std::min(count, kMostBars));
  std::ranges::sort(shown);
  heading(picture, kOutputsLeft,
          fmt::format("{}{} outputs", count > kMostBars ? fmt::format("top {} of ", kMostBars) : "",
                      count));

  const int pitch = std::min(30, 152 / static_cast<int>(shown.size()));
  const auto end_of = [&](int unit) { return kBarLeft + cvRound(scores[unit] * kBarWidth); };
  const auto row = [&](int top, const std::string& name, int from, int to, float value,
                       const cv::Scalar& colour) {
    draw_text(picture, name, {kOutputsLeft, top + 11}, fitting_height(name, 10, 70), colour);
    cv::rectangle(picture, {kBarLeft, top, kBarWidth, 12}, shade(44), cv::FILLED);
    cv::rectangle(picture, {from, top, to - from, 12}, colour, cv::FILLED);
    draw_text(picture, fmt::format("{:.2f}", value), {kBarLeft + kBarWidth + 8, top + 11}, 10,
              colour);
  };
  const int gap_top = kPartsTop + kPartsHeight - 14;
  for (int place = 0; place < std::ssize(shown); ++place) {
    const int unit = shown[place];
    const int top = kPartsTop + place * pitch;
    const bool is_best = face != nullptr && unit == ranked[0];
    row(top, model_.classes[unit], kBarLeft, end_of(unit), scores[unit],
        is_best ? colour_for(*face) : shade(160));
    if (face == nullptr || (unit != ranked[0] && unit != ranked[1])) continue;
    for (int y = top + 14; y < gap_top; y += 4)
      picture.at<cv::Vec3b>(y, end_of(unit)) = {200, 200, 200};
  }
  if (face == nullptr) return;
  row(gap_top, "gap", end_of(ranked[1]), end_of(ranked[0]), face->confidence, shade(235));
}

}  // namespace facedir
