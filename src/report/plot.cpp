#include "report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "report/html.hpp"
#include "report/palette.hpp"

namespace facedir {
namespace {

constexpr int kLeft = 62;
constexpr int kBandPitch = 17;
constexpr std::array kColours{"#1f6fb2", "#d9661f", "#2e8b57", "#8e44ad",
                              "#c0392b", "#17a2b8", "#8c6d1f", "#555555"};

// Maps values to pixels, with ends and ticks on round numbers.
class Axis {
 public:
  Axis(std::vector<double> values, bool logarithmic, int from, int to)
      : logarithmic_(logarithmic), from_(from), to_(to) {
    std::erase_if(
        values, [&](double value) { return !std::isfinite(value) || (logarithmic && value <= 0); });
    if (values.empty()) values.push_back(1);
    const auto [least, most] = std::ranges::minmax(values);
    const double span =
        std::max(scaled(most) - scaled(least), 1e-9 + 1e-3 * std::abs(scaled(most)));
    step_ = std::pow(10, std::floor(std::log10(span / 3)));
    if (span / step_ > 7) step_ *= span / step_ > 14 ? 5 : 2;
    if (logarithmic) step_ = std::ceil(step_);
    low_ = std::floor(scaled(least) / step_) * step_;
    high_ = std::max(std::ceil(scaled(most) / step_) * step_, low_ + step_);
  }

  void end_at(double value) { high_ = std::max(value, low_ + 1e-9); }

  double pixel(double value) const {
    const double shown = logarithmic_ ? std::max(scaled(value), low_) : value;
    return from_ + (shown - low_) / (high_ - low_) * (to_ - from_);
  }

  std::vector<double> ticks() const {
    std::vector<double> result;
    for (long step = std::lround(low_ / step_); static_cast<double>(step) <= high_ / step_ + 1e-6;
         ++step) {
      const double place = static_cast<double>(step) * step_;
      result.push_back(logarithmic_ ? std::pow(10, place) : place);
    }
    return result;
  }

 private:
  double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }

  bool logarithmic_;
  int from_;
  int to_;
  double low_ = 0;
  double high_ = 1;
  double step_ = 1;
};

std::string svg_text(double x, double y, const char* anchor, const std::string& text,
                     const std::string& extra = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)"
                     "\n",
                     x, y, anchor, extra, escaped(text));
}

std::string svg_line(const std::vector<cv::Point2d>& pixels, const std::string& colour,
                     double width, const char* dashes = "none") {
  std::string steps;
  bool is_drawing = false;
  for (const cv::Point2d& pixel : pixels) {
    const char* move = std::exchange(is_drawing, !std::isnan(pixel.x)) ? " " : "M";
    if (is_drawing) steps += fmt::format("{}{:.1f},{:.1f}", move, pixel.x, pixel.y);
  }
  return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" )"
                     R"(stroke-dasharray="{}" stroke-linejoin="round"/>)"
                     "\n",
                     steps, colour, width, dashes);
}

std::string svg_colour(const std::string& kind) { return fmt::format("#{:06x}", colour_of(kind)); }

// Spans that are wide enough carry their name too, for readers who cannot tell the colours apart.
std::string svg_band(const Band& band, const Axis& across, int top) {
  std::string svg = svg_text(kLeft - 6, top + 11, "end", band.name);
  std::string names;
  for (const auto& [kind, spans] : band.spans) {
    std::string steps;
    for (const auto& [from, to] : spans) {
      const double left = across.pixel(from);
      const double width = across.pixel(to) - left;
      steps += fmt::format("M{:.2f},{}h{:.2f}", left, top + 7,
                           std::max(width, band.spans.size() > 2 ? 0 : 0.7));
      if (width < 6.5 * static_cast<double>(kind.size()) + 4 || kind == "nod" || kind == "shake")
        continue;
      names +=
          svg_text(left + width / 2, top + 11, "middle", kind, R"(font-size="11" fill="#000")");
    }
    svg += fmt::format(R"(<path d="{}" stroke="{}" stroke-width="14"/>)"
                       "\n",
                       steps, svg_colour(kind));
  }
  return svg + names;
}

// `values` gives an epoch's figures for training and for validation.
template <typename Values>
Plot epoch_plot(const std::vector<NamedHistory>& histories, Plot plot, Values values) {
  for (const auto& [name, history] : histories) {
    Series both{name};
    for (std::size_t index = 0; index < history->epochs.size(); ++index) {
      const auto [training, validation] = values(history->epochs[index]);
      if (training) both.dotted.emplace_back(index + 1, *training);
      if (validation) both.points.emplace_back(index + 1, *validation);
    }
    if (histories.size() > 1) {
      plot.series.push_back(std::move(both));
      continue;
    }
    if (!both.dotted.empty()) plot.series.push_back({"training", both.dotted});
    if (!both.points.empty()) plot.series.push_back({"validation", both.points});
    const auto last = std::ssize(history->epochs);
    plot.markers.emplace_back(history->best_epoch, fmt::format("kept: {}", history->best_epoch));
    plot.markers.emplace_back(last, fmt::format("stopped: {}", last));
  }
  if (histories.size() > 1) plot.title += ": validation, and training dotted";
  return plot;
}

// Returns the SVG, and adds its height to `top`.
std::string svg_legend(const Plot& plot, int& top) {
  constexpr int kLine = 17;
  std::string svg;
  double x = kLeft;
  const auto add = [&](const std::string& name, const std::string& colour, int thickness) {
    const double width = 40 + 6.5 * static_cast<double>(name.size());
    if (x > kLeft && x + width > kLeft + plot.frame.width + 18) {
      x = kLeft;
      top += kLine;
    }
    const double y = top - 20;
    svg +=
        svg_line({{x, y}, {x + 16, y}}, colour, thickness) + svg_text(x + 21, y + 4, "start", name);
    x += width;
  };
  for (const Band& band : plot.bands) {
    for (const auto& [kind, spans] : band.spans) add(kind, svg_colour(kind), 11);
  }
  for (std::size_t index = 0; index < plot.series.size(); ++index) {
    add(plot.series[index].name, kColours.at(index % kColours.size()), 3);
  }
  return svg;
}

}  // namespace

std::string to_svg(const Plot& plot) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Series& series : plot.series) {
    for (const auto* curve : {&series.points, &series.dotted}) {
      for (const cv::Point2d& point : *curve) {
        xs.push_back(point.x);
        ys.push_back(point.y);
      }
    }
  }
  for (const cv::Point2d& point : plot.includes) {
    xs.push_back(point.x);
    ys.push_back(point.y);
  }
  const int right = kLeft + plot.frame.width;
  Axis across(xs, false, kLeft, right);
  if (!plot.bands.empty()) across.end_at(std::ranges::max(xs));
  int top = 58;
  std::string legend = svg_legend(plot, top);
  for (const Band& band : plot.bands)
    legend += svg_band(band, across, std::exchange(top, top + kBandPitch) - 8);
  const int bottom = top + plot.frame.height;
  const int height = bottom + 46;
  const Axis up(ys, plot.logarithmic_y, bottom, top);
  const auto pixels = [&](std::vector<cv::Point2d> points) {
    for (cv::Point2d& point : points) point = {across.pixel(point.x), up.pixel(point.y)};
    return points;
  };

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
      R"(font-family="sans-serif" font-size="12" fill="#333" role="img">)"
      "\n"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
      "\n",
      right + 18, height);
  svg += svg_text(kLeft, 20, "start", plot.title, R"(font-size="14" font-weight="bold")");
  svg += svg_text((kLeft + right) / 2.0, height - 8, "middle", plot.x_name);
  svg += svg_text(-(top + bottom) / 2.0, 14, "middle", plot.y_name, "transform=\"rotate(-90)\"");
  for (const double tick : across.ticks()) {
    svg += svg_text(across.pixel(tick), bottom + 17, "middle", fmt::format("{:g}", tick));
  }
  for (const double tick : up.ticks()) {
    svg += svg_line({{kLeft, up.pixel(tick)}, cv::Point2d(right, up.pixel(tick))}, "#e4e4e4", 1);
    svg += svg_text(kLeft - 6, up.pixel(tick) + 4, "end", fmt::format("{:g}", tick));
  }
  svg += fmt::format(R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">)",
                     kLeft, top, right - kLeft, bottom - top);
  for (const Series& contour : plot.contours) svg += svg_line(pixels(contour.points), "#bbb", 1);
  svg += "</svg>\n";
  for (std::size_t index = 0; index < plot.series.size(); ++index) {
    const Series& series = plot.series[index];
    const char* colour = kColours.at(index % kColours.size());
    if (!series.dotted.empty()) svg += svg_line(pixels(series.dotted), colour, 0.8, "1 3");
    svg += svg_line(pixels(series.points), colour, plot.bands.empty() ? 1.6 : 1);
  }
  svg += legend;
  double label_y = (top + bottom) / 2.0 - 20;
  for (const auto& [value, name] : plot.markers) {
    const double x = across.pixel(value);
    const bool is_near_left = x < kLeft + 100;
    svg += svg_line({cv::Point2d(x, top), cv::Point2d(x, bottom)}, "#555", 1, "4 3");
    svg += svg_text(x + (is_near_left ? 5 : -5), label_y += 15, is_near_left ? "start" : "end",
                    name, R"(stroke="#fff" stroke-width="3" paint-order="stroke")");
  }
  return svg + "</svg>\n";
}

Plot error_curves(const std::vector<NamedHistory>& histories) {
  double least = INFINITY;
  double most = 0;
  Plot plot = epoch_plot(
      histories, {"Learning curves", "epoch", "error per example"}, [&](const Epoch& epoch) {
        least = std::min(least, epoch.training_error);
        most = std::max(most, epoch.training_error);
        return std::pair(std::optional(epoch.training_error),
                         epoch.validation ? std::optional(epoch.validation->error) : std::nullopt);
      });
  plot.logarithmic_y = most > 30 * least;
  return plot;
}

Plot accuracy_curves(const std::vector<NamedHistory>& histories) {
  return epoch_plot(histories, {"Accuracy", "epoch", "% right"}, [](const Epoch& epoch) {
    return std::pair(
        epoch.training_accuracy ? std::optional(100 * *epoch.training_accuracy) : std::nullopt,
        epoch.validation ? std::optional(100 * epoch.validation->accuracy) : std::nullopt);
  });
}

}  // namespace facedir
