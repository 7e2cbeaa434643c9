#include "report/weight_picture.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "face/hidden_units.hpp"
#include "image/encoder.hpp"
#include "media/opencv_bridge.hpp"

namespace facedir {
namespace {

constexpr int kZoom = 4;
constexpr int kCardWidth = 250;
constexpr int kBarsLeft = kClassicInput.width * kZoom + 8;
constexpr int kBarsWidth = 96;
constexpr int kBarPitch = 28;

void caption(cv::Mat& card, const std::string& text, cv::Point at) {
  cv::putText(card, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.42, cv::Scalar::all(50), 1, cv::LINE_AA);
}

void draw_inputs(cv::Mat& card, const Layer& layer, int unit) {
  cv::Mat grey = grey_levels(unit_weights(layer, unit));
  cv::resize(grey, grey, {}, kZoom, kZoom, cv::INTER_NEAREST);
  cv::cvtColor(grey, card({{0, 20}, grey.size()}), cv::COLOR_GRAY2BGR);
}

// `weights` run from -1 to 1.
void draw_bars(cv::Mat& card, const Row& weights, const std::vector<std::string>& names) {
  const int middle = kBarsLeft + kBarsWidth / 2;
  for (int index = 0; index < weights.size(); ++index) {
    const int top = 35 + index * kBarPitch;
    const int end = middle + static_cast<int>(std::lround(weights[index] * kBarsWidth / 2));
    caption(card, names[index].substr(0, 14), {kBarsLeft, top - 4});
    cv::rectangle(card, {kBarsLeft, top, kBarsWidth, 10}, cv::Scalar::all(235), cv::FILLED);
    cv::rectangle(card, {middle, top}, {end, top + 9},
                  end > middle ? cv::Scalar(178, 111, 31) : cv::Scalar(31, 102, 217), cv::FILLED);
  }
}

}  // namespace

cv::Mat grey_levels(Matrix values) {
  cv::Mat grey;
  as_mat(values).convertTo(grey, CV_8U, 255);
  return grey;
}

cv::Mat draw_weights(const Model& model) {
  constexpr int kMostUnits = 256;
  constexpr int kMostBars = 20;
  const std::vector<Layer>& layers = model.main().network.layers;
  require_classifier(model);
  // Through further hidden layers, the weights along every path are multiplied and summed.
  Matrix outgoing = layers.size() > 1 ? layers[1].weights : Matrix(layers[0].units(), 0);
  for (std::size_t index = 2; index < layers.size(); ++index) {
    outgoing = outgoing.lazyProduct(layers[index].weights).eval();
  }
  if (outgoing.size() > 0) outgoing /= outgoing.cwiseAbs().maxCoeff() + 1e-12F;
  const int bars = std::min(static_cast<int>(outgoing.cols()), kMostBars);
  const int units = std::min(layers[0].units(), kMostUnits);
  const int columns = std::min(units, 5);
  const cv::Size card_size(bars > 0 ? kCardWidth : kBarsLeft + 10,
                           34 + std::max(kClassicInput.height * kZoom, bars * kBarPitch));
  cv::Mat sheet(((units - 1) / columns + 1) * card_size.height + 8, columns * card_size.width + 12,
                CV_8UC3, cv::Scalar::all(255));
  for (int unit = 0; unit < units; ++unit) {
    cv::Mat card =
        sheet({{12 + unit % columns * card_size.width, 8 + unit / columns * card_size.height},
               card_size});
    caption(card, bars > 0 ? fmt::format("hidden unit {}", unit + 1) : model.classes[unit],
            {0, 13});
    draw_inputs(card, layers[0], unit);
    draw_bars(card, outgoing.row(unit).head(bars), model.classes);
  }
  return sheet;
}

}  // namespace facedir
