#include "report/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/names.hpp"
#include "face/angles.hpp"
#include "media/opencv_bridge.hpp"
#include "model/model.hpp"
#include "report/label_places.hpp"
#include "report/palette.hpp"

namespace facedir {
namespace {

constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;

double font_scale(int height) { return height / 22.0; }
int stroke(int height) { return std::max(1, (height + 2) / 9); }

// Across and down the picture. Without angles, a direction's name still gives an arrow.
Point pointing(const Detection& face) {
  if (face.angles) {
    const Eigen::Vector3f toward = facing(to_rotation(*face.angles));
    return {toward[0], toward[1]};
  }
  const std::array<Point, 5> arrows{{{0.8F, 0}, {-0.8F, 0}, {0, -0.8F}, {0, 0.8F}, {0, 0}}};
  return arrows.at(
      static_cast<std::size_t>(from_name<Direction>(face.direction).value_or(Direction::straight)));
}

void draw_corners(cv::Mat& picture, cv::Rect box, const cv::Scalar& colour, int thickness) {
  const int arm = std::min(box.width, box.height) / 5;
  cv::rectangle(picture, box, colour, std::max(1, thickness / 3));
  for (const int x : {0, 1}) {
    for (const int y : {0, 1}) {
      const cv::Point corner(box.x + x * (box.width - 1), box.y + y * (box.height - 1));
      cv::line(picture, corner, corner + cv::Point((1 - 2 * x) * arm, 0), colour, thickness);
      cv::line(picture, corner, corner + cv::Point(0, (1 - 2 * y) * arm), colour, thickness);
    }
  }
}

// The longest of the texts that has room near its face.
void draw_label(cv::Mat& picture, const std::vector<std::string>& texts, cv::Rect box, int height,
                const cv::Scalar& colour, std::vector<cv::Rect>& taken) {
  const int margin = height * 2 / 5;
  for (const std::string& text : texts) {
    const cv::Size size(text_width(text, height) + 2 * margin, height + 2 * margin);
    const int reach =
        &text == &texts.back() ? std::max(picture.cols, picture.rows) : size.height / 2;
    const std::optional<cv::Rect> place = free_place(size, box, reach, picture.size(), taken);
    if (!place && &text != &texts.back()) continue;
    const cv::Rect tag = place.value_or(cv::Rect({}, size));  // faces fill the whole picture
    const auto nearest = [](cv::Rect within, cv::Point to) {
      return cv::Point(std::clamp(to.x, within.x, within.br().x),
                       std::clamp(to.y, within.y, within.br().y));
    };
    const cv::Point end = nearest(tag, (box.tl() + box.br()) / 2);
    cv::line(picture, nearest(box, end), end, colour, stroke(height), cv::LINE_AA);
    cv::rectangle(picture, tag, colour, cv::FILLED);
    draw_text(picture, text, {tag.x + margin, tag.y + margin + height - 1}, height, {24, 20, 18});
    taken.push_back(tag - cv::Point(1, 1) + cv::Size(2, 2));
    return;
  }
}

}  // namespace

cv::Scalar colour_for(const Detection& face) {
  const std::uint32_t colour = colour_of(face.is_certain() ? face.direction : "uncertain");
  return cv::Scalar_<std::uint32_t>(colour & 0xffU, colour >> 8U & 0xffU, colour >> 16U);
}

void draw_text(cv::Mat& picture, const std::string& text, cv::Point at, int height,
               const cv::Scalar& colour) {
  cv::putText(picture, text, at, kFont, font_scale(height), colour, stroke(height), cv::LINE_AA);
}

int text_width(const std::string& text, int height) {
  return cv::getTextSize(text, kFont, font_scale(height), stroke(height), nullptr).width;
}

void draw_faces(cv::Mat& picture, const std::vector<Detection>& faces, OverlayOptions options) {
  const int long_side = std::max(picture.cols, picture.rows);
  std::vector<cv::Rect> boxes;
  for (const Detection& face : faces) {
    Box box = whole(picture);
    if (face.box) box = face.box->scaled(options.scale);
    Point arrow = pointing(face) * box.size() * (face.box ? 0.9F : 0.3F);
    if (options.mirrored) {
      box.x = whole(picture).width - box.bottom_right().x;
      arrow.x = -arrow.x;
    }
    const cv::Scalar colour = options.is_boxes_only ? cv::Scalar::all(240) : colour_for(face);
    const int thickness = std::max(1, std::min((long_side + 100) / 240, cvRound(box.size() / 24)));
    if (face.box) draw_corners(picture, to_cv(box), colour, thickness);
    if (options.is_boxes_only) continue;
    const cv::Point2f centre = to_cv(box.centre());
    cv::circle(picture, centre, thickness + 1, colour, cv::FILLED, cv::LINE_AA);
    cv::arrowedLine(picture, centre, centre + to_cv(arrow), colour, thickness, cv::LINE_AA, 0,
                    0.22);
    boxes.emplace_back(face.box ? to_cv(box) : cv::Rect2f());
  }
  std::vector<cv::Rect> taken = boxes;
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const Detection& face = faces[index];
    const std::string id = options.with_ids && face.box ? fmt::format("#{} ", face.id) : "";
    const std::string word = face.direction + (face.is_certain() ? "" : "?");
    std::vector texts{fmt::format("{}{} {:.2f}", id, word, face.confidence), id + word};
    if (faces.size() > 3) texts.erase(texts.begin());
    if (!id.empty())
      texts.push_back(fmt::format("{} {}{}", face.id, word[0], face.is_certain() ? "" : "?"));
    const int usual = long_side / 55;
    const int height =
        std::max(8, face.box ? std::clamp(boxes[index].height / 5, long_side / 130, usual) : usual);
    draw_label(picture, texts, boxes[index], height, colour_for(face), taken);
  }
}

}  // namespace facedir
