#include "desktop/dashboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "desktop/drawing.hpp"
#include "media/picture.hpp"
#include "report/overlay.hpp"

namespace facedir {
namespace {

constexpr int kViewWidth = 640;
constexpr int kViewHeight = 480;
constexpr int kPanelWidth = 280;
constexpr int kFooterHeight = 32;
constexpr int kInset = 22;
constexpr int kInnerWidth = kPanelWidth - 2 * kInset;
constexpr int kBarsTop = 150;
constexpr int kBarsHeight = 170;
constexpr int kInputTop = 358;

void draw_view(const cv::Mat& view, const Dashboard& dashboard) {
  const cv::Mat& frame = dashboard.frame;
  if (frame.empty()) return;
  const double scale = std::min(1.0 * kViewWidth / frame.cols, 1.0 * kViewHeight / frame.rows);
  const cv::Size size(std::max(cvRound(frame.cols * scale), 1),
                      std::max(cvRound(frame.rows * scale), 1));
  cv::Mat shown = view({{(kViewWidth - size.width) / 2, (kViewHeight - size.height) / 2}, size});
  cv::resize(frame, shown, size);
  if (dashboard.mirrored) cv::flip(shown, shown, 1);
  draw_faces(shown, dashboard.faces,
             {static_cast<float>(scale), dashboard.mirrored, dashboard.faces.size() > 1,
              dashboard.recording.has_value()});
}

void draw_prompt(cv::Mat view, const Prompts::Step& prompt) {
  if (prompt.arrow) {
    view({kViewWidth / 2 - 70, kViewHeight - 216, 140, 140}) *= 0.25;
    draw_arrow(view, *prompt.arrow, {kViewWidth / 2, kViewHeight - 140}, 56, shade(240));
  }
  cv::Mat band = view({0, kViewHeight - 76, kViewWidth, 76});
  band *= 0.25;
  const int height = fitting_height(prompt.text, 22, kViewWidth - 2 * kInset);
  draw_text(band, prompt.text, {(kViewWidth - text_width(prompt.text, height)) / 2, 42}, height,
            shade(240));
  draw_bar(band, {0, 68, kViewWidth, 8}, prompt.progress,
           prompt.is_holding ? cv::Scalar(90, 90, 245) : shade(200));
}

void draw_verdict(cv::Mat& panel, const Detection* face) {
  const std::string word =
      face != nullptr ? face->direction + (face->is_certain() ? "" : "?") : "no face";
  const cv::Scalar colour = face != nullptr ? colour_for(*face) : shade(130);
  draw_text(panel, word, {kInset, 58}, fitting_height(word, 30, kInnerWidth), colour);
  if (face == nullptr) return;
  const std::string confidence = fmt::format("{:.2f}", face->confidence);
  draw_text(panel, face->is_certain() ? "confidence" : "uncertain", {kInset, 96}, 10, shade(160));
  draw_text(panel, confidence, {kInset + kInnerWidth - text_width(confidence, 10), 96}, 10,
            shade(230));
  draw_bar(panel, {kInset, 105, kInnerWidth, 6}, face->confidence, colour);
}

void draw_outputs(cv::Mat& panel, const Dashboard& dashboard) {
  const Detection* face = dashboard.subject;
  const int count = std::min(static_cast<int>(dashboard.classes.size()), 12);
  const int pitch = std::min(32, kBarsHeight / std::max(count, 1));
  for (int index = 0; index < count; ++index) {
    const std::string& name = dashboard.classes[index];
    const int top = kBarsTop + index * pitch;
    const bool is_top = face != nullptr && face->direction == name;
    const float score = face != nullptr ? face->scores[index] : 0;
    draw_text(panel, name, {kInset, top + 10}, fitting_height(name, 10, 76),
              shade(is_top ? 240 : 160));
    draw_bar(panel, {kInset + 82, top, kInnerWidth - 122, 11}, score,
             is_top ? colour_for(*face) : shade(140));
    draw_text(panel, fmt::format("{:.2f}", score), {kInset + kInnerWidth - 31, top + 10}, 10,
              shade(is_top ? 240 : 160));
  }
}

void draw_details(cv::Mat& panel, const Dashboard& dashboard) {
  cv::line(panel, {kInset, kInputTop - 34}, {kInset + kInnerWidth, kInputTop - 34}, shade(52));
  draw_text(panel, "network input", {kInset, kInputTop - 10}, 9, shade(160));
  cv::Mat place = panel({kInset, kInputTop, 96, 96});
  place = shade(40);
  if (!dashboard.network_input.empty()) {
    cv::Mat input = to_grey(dashboard.network_input);
    const int zoom = std::max(96 / std::max(input.cols, input.rows), 1);
    cv::resize(input, input, {std::min(input.cols * zoom, 96), std::min(input.rows * zoom, 96)}, 0,
               0, cv::INTER_NEAREST);
    if (dashboard.mirrored) cv::flip(input, input, 1);
    cv::cvtColor(input, place({{0, 0}, input.size()}), cv::COLOR_GRAY2BGR);
  }
  int y = kInputTop - 10;
  const auto line = [&](const std::string& name, const std::string& value) {
    y += 21;
    draw_text(panel, name, {kInset + 116, y}, 10, shade(160));
    draw_text(panel, value, {kInset + kInnerWidth - text_width(value, 10), y}, 10, shade(230));
  };
  if (dashboard.subject != nullptr && dashboard.subject->angles) {
    const auto [yaw, pitch, roll] = *dashboard.subject->angles;
    line("yaw", std::to_string(cvRound(yaw)));
    line("pitch", std::to_string(cvRound(pitch)));
    line("roll", std::to_string(cvRound(roll)));
  }
  y = kInputTop + 74;
  line("frames/s", std::to_string(cvRound(dashboard.frame_rate)));
}

void draw_recording(cv::Mat& panel, const Recording& recording, bool sees_face) {
  const std::string& name = recording.classes[recording.current];
  draw_text(panel, name, {kInset, 58}, fitting_height(name, 30, kInnerWidth), shade(240));
  draw_text(panel, sees_face ? "pictures saved" : "no face, so nothing is saved", {kInset, 96}, 10,
            shade(160));
  constexpr std::size_t kMostLines = 13;
  const std::size_t first = recording.current - std::min(recording.current, kMostLines - 1);
  for (std::size_t index = first; index < std::min(recording.classes.size(), first + kMostLines);
       ++index) {
    const int y = 132 + 26 * static_cast<int>(index - first);
    const cv::Scalar colour = shade(index == recording.current ? 240 : 150);
    const std::string count = std::to_string(recording.saved[index]);
    draw_text(panel, recording.classes[index], {kInset, y},
              fitting_height(recording.classes[index], 12, kInnerWidth - 50), colour);
    draw_text(panel, count, {kInset + kInnerWidth - text_width(count, 12), y}, 12, colour);
  }
}

}  // namespace

cv::Mat draw_dashboard(const Dashboard& dashboard) {
  const int footer_top = kViewHeight + dashboard.activity.rows;
  cv::Mat picture(footer_top + kFooterHeight, kViewWidth + kPanelWidth, CV_8UC3, shade(14));
  const cv::Mat view = picture({0, 0, kViewWidth, kViewHeight});
  draw_view(view, dashboard);
  if (dashboard.prompt) draw_prompt(view, *dashboard.prompt);

  cv::Mat panel = picture({kViewWidth, 0, kPanelWidth, kViewHeight});
  panel = shade(26);
  if (dashboard.recording) {
    draw_recording(panel, *dashboard.recording, dashboard.subject != nullptr);
  } else {
    draw_verdict(panel, dashboard.subject);
    draw_outputs(panel, dashboard);
    draw_details(panel, dashboard);
  }
  if (!dashboard.activity.empty())
    dashboard.activity.copyTo(picture.rowRange(kViewHeight, footer_top));

  const std::string status = dashboard.recording ? "" : "model: " + dashboard.model;
  const int baseline = footer_top + 20;
  draw_text(picture, dashboard.keys, {14, baseline}, 9, shade(170));
  draw_text(picture, status, {picture.cols - kInset - text_width(status, 9), baseline}, 9,
            shade(200));
  return picture;
}

}  // namespace facedir
