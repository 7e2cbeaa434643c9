#include "report/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/names.hpp"
#include "face/angles.hpp"
#include "media/opencv_bridge.hpp"
#include "model/model.hpp"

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

void draw_label(cv::Mat& picture, const std::string& text, cv::Rect box, int height,
                const cv::Scalar& colour) {
  const int margin = height / 2;
  cv::Rect tag(box.x, 0, text_width(text, height) + 2 * margin, height + 2 * margin);
  tag.x = std::max(0, std::min(tag.x, picture.cols - tag.width));
  tag.y = std::max(0, box.y - tag.height - margin / 2);
  cv::rectangle(picture, tag, colour, cv::FILLED);
  draw_text(picture, text, {tag.x + margin, tag.y + margin + height - 1}, height, {24, 20, 18});
}

}  // namespace

void draw_text(cv::Mat& picture, const std::string& text, cv::Point at, int height,
               const cv::Scalar& colour) {
  cv::putText(picture, text, at, kFont, font_scale(height), colour, stroke(height), cv::LINE_AA);
}

int text_width(const std::string& text, int height) {
  return cv::getTextSize(text, kFont, font_scale(height), stroke(height), nullptr).width;
}

void draw_faces(cv::Mat& picture, const std::vector<Detection>& faces, OverlayOptions options) {
  const int long_side = std::max(picture.cols, picture.rows);
  const int thickness = std::max(1, (long_side + 100) / 240);
  for (const Detection& face : faces) {
    Box box = whole(picture);
    if (face.box) box = face.box->scaled(options.scale);
    Point arrow = pointing(face) * box.size() * (face.box ? 0.9F : 0.3F);
    if (options.mirrored) {
      box.x = whole(picture).width - box.bottom_right().x;
      arrow.x = -arrow.x;
    }
    const cv::Scalar colour = colour_for(face);
    if (face.box) draw_corners(picture, to_cv(box), colour, thickness);
    const cv::Point2f centre = to_cv(box.centre());
    cv::circle(picture, centre, thickness + 1, colour, cv::FILLED, cv::LINE_AA);
    cv::arrowedLine(picture, centre, centre + to_cv(arrow), colour, thickness, cv::LINE_AA, 0,
                    0.22);
    const std::string id = options.with_ids && face.box ? fmt::format("#{} ", face.id) : "";
    draw_label(picture,
               fmt::format("{}{}{} {:.2f}", id, face.direction, face.is_certain() ? "" : "?",
                           face.confidence),
               to_cv(box), std::max(8, long_side / 55), colour);
  }
}

}  // namespace facedir
