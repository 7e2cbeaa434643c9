#include "training/augment.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "image/resample.hpp"

namespace facedir {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;

// Distance from `origin` along a direction, in `unit`s.
Matrix distance_along(int side, Point origin, float angle, float unit) {
  const float a = std::cos(angle) / unit;
  const float b = std::sin(angle) / unit;
  return linear_field(side, a, b, -a * origin.x - b * origin.y);
}

void add_noise(Matrix& canvas, float deviation, Random& random) {
  constexpr int kStock = 1 << 16;  // drawing fresh numbers would cost more than all the rest
  static const Row stock = [] {
    Random fixed(0);
    Row values(2 * kStock);
    for (float& value : values) value = fixed.normal();
    return values;
  }();
  canvas += deviation *
            Eigen::Map<const Matrix>(&stock[random.below(kStock)], canvas.rows(), canvas.cols());
}

}  // namespace

cv::Matx23f Placement::to_picture() const {
  const float cosine = std::cos(angle) / scale;
  const float sine = std::sin(angle) / scale;
  const float flip = (mirrored ? -1.0F : 1.0F) / stretch;
  const Point x_row{flip * cosine, flip * sine};
  const Point y_row{-sine, cosine};
  return {x_row.x, x_row.y, anchor.x - x_row.dot(at), y_row.x, y_row.y, anchor.y - y_row.dot(at)};
}

Point Placement::to_picture(Point on_canvas) const {
  return from_cv(cv::Point2f(to_picture() * cv::Vec3f(on_canvas.x, on_canvas.y, 1)));
}

Mipmap::Mipmap(const cv::Mat& grey) : levels_{grey} {
  while (std::min(levels_.back().rows, levels_.back().cols) >= 16) {
    cv::Mat half;
    cv::resize(levels_.back(), half, {}, 0.5, 0.5, cv::INTER_AREA);
    levels_.push_back(half);
  }
}

Matrix Mipmap::draw(const Placement& placement, int side) const {
  cv::Matx23f map = placement.to_picture();
  std::size_t level = 0;
  for (float scale = placement.scale; scale < 0.6F && level + 1 < levels_.size(); scale *= 2) {
    ++level;
    map *= 0.5F;
  }
  for (int row = 0; row < 2; ++row) {  // OpenCV has pixel centres at whole numbers
    map(row, 2) += (map(row, 0) + map(row, 1) - 1) / 2;
  }
  cv::Mat drawn;
  cv::warpAffine(levels_[level], drawn, map, {side, side}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REFLECT);
  Matrix canvas(side, side);
  drawn.convertTo(as_mat(canvas), CV_32F, 1 / 255.0);
  return canvas;
}

Matrix linear_field(int side, float a, float b, float c) {
  const Row along = Row::LinSpaced(side, 0.5F, static_cast<float>(side) - 0.5F);
  Matrix field(side, side);
  for (int y = 0; y < side; ++y) field.row(y) = a * along.array() + (b * along[y] + c);
  return field;
}

Matrix ellipse_mask(int side, Point centre, cv::Size2f radii, float angle, float softness) {
  const Matrix u = distance_along(side, centre, angle, radii.width);
  const Matrix v = distance_along(side, centre, angle + kHalfTurn / 2, radii.height);
  const auto inside = 1 - u.array().square() - v.array().square();
  return (0.5F + inside * (0.5F / softness)).max(0.0F).min(1.0F);
}

Matrix edge_mask(int side, Point origin, float distance, float angle, float softness) {
  const Matrix beyond = distance_along(side, origin, angle, softness);
  return (beyond.array() + (0.5F - distance / softness)).max(0.0F).min(1.0F);
}

void relight(Matrix& canvas, Point centre, float size, Random& random) {
  const int side = static_cast<int>(canvas.rows());
  if (random.chance(0.5F)) {
    const float angle = random.within(kHalfTurn);
    const float slope = random.uniform(0, 1.3F);
    const Matrix distance = distance_along(side, centre, angle, size);
    canvas.array() *= (slope * distance.array().max(-0.8F).min(0.5F)).exp();
  }
  if (random.chance(0.2F)) {
    const float angle = random.within(kHalfTurn);
    const float distance = random.within(0.35F) * size;
    const Matrix shade =
        edge_mask(side, centre, distance, angle, random.uniform(0.03F, 0.4F) * size);
    canvas.array() *= 1 - random.uniform(0.3F, 0.8F) * shade.array();
  }
  if (random.chance(0.12F)) {  // a patch of sun or shade, or a face against the light
    const float x = random.normal(0.2F);
    const float y = random.normal(0.2F);
    const float radius = random.uniform(0.2F, 0.7F) * size;
    const Matrix patch = ellipse_mask(side, centre + Point{x, y} * size, {radius, 1.3F * radius},
                                      random.within(kHalfTurn), 0.4F);
    canvas.array() *= 1 + (random.log_uniform(0.3F, 1.8F) - 1) * patch.array();
  }
  if (random.chance(0.7F)) {
    canvas = (random.log_uniform(0.55F, 1.9F) * (canvas.array().max(0.0F) + 1e-3F).log()).exp();
  }
}

void degrade(Matrix& canvas, float max_blur, Random& random) {
  if (random.chance(0.2F)) {  // as if enlarged from a small picture
    const auto side = static_cast<float>(canvas.rows()) / random.log_uniform(1.1F, max_blur);
    Matrix small(std::lround(side), std::lround(side));
    resample(canvas, whole(canvas), small);
    resample(small, whole(small), canvas);
  }
  if (random.chance(0.12F)) canvas.array() += random.uniform(0, 0.5F) * (1 - canvas.array());
  // Exposure follows the brightest part, as a camera's does, so that no picture is lost in white.
  const float peak =
      random.chance(0.12F) ? random.log_uniform(0.1F, 0.6F) : random.log_uniform(0.6F, 1.35F);
  canvas *= std::min(peak / (canvas.maxCoeff() + 1e-3F), 2 * peak);
  if (random.chance(0.35F)) {
    add_noise(canvas, random.log_uniform(0.004F, 0.05F) * std::sqrt(peak * canvas.mean()), random);
  }
  canvas = (canvas.array().max(0.0F).min(1.0F) * 255).rint() * (1 / 255.0F);
}

}  // namespace facedir
