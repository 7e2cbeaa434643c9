#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/random.hpp"
#include "base/simd.hpp"
#include "image/geometry.hpp"
#include "nn/matrix.hpp"

// Random changes that make one training picture stand for many. A canvas is a square of floats in
// [0,1]. Each change is one vectorised pass over it.

namespace facedir {

// a x + b y + c
struct LinearField {
  float a = 0;
  float b = 0;
  float c = 0;

  // The distance from `origin` along a direction, in `unit`s.
  static LinearField along(Point origin, float angle, float unit);

  FACEDIR_INLINE float operator()(float x, float y) const { return a * x + b * y + c; }
};

// 1 inside a turned ellipse and 0 outside, with an edge that is `softness` radii wide.
class Ellipse {
 public:
  Ellipse(Point centre, Point radii, float angle, float softness);

  FACEDIR_INLINE float operator()(float x, float y) const {
    const float u = u_(x, y);
    const float v = v_(x, y);
    return clamped(0.5F + (1 - u * u - v * v) * steepness_, 0, 1);
  }

 private:
  LinearField u_;
  LinearField v_;
  float steepness_;
};

// Each pixel becomes `change(value, x, y, index)`, where (x, y) is its centre.
template <typename Change>
void each_pixel(Matrix& canvas, Change change) {
  vectorised([=, values = canvas.data(), side = static_cast<int>(canvas.rows())](auto /*isa*/) {
    for (int row = 0; row < side; ++row) {
      each_index(side, [=](auto column) {
        const auto index = row * side + column;
        values[index] = change(values[index], static_cast<float>(static_cast<int>(column)) + 0.5F,
                               static_cast<float>(row) + 0.5F, index);
      });
    }
  });
}

// Lays `layer` over the canvas where `mask(x, y)` is 1.
template <typename Mask>
void paint(Matrix& canvas, const Matrix& layer, Mask mask) {
  each_pixel(canvas, [=, top = layer.data()](float value, float x, float y, auto index) {
    return value + mask(x, y) * (top[index] - value);
  });
}

// How a picture lands on a canvas: mirrored, scaled and turned about `anchor`, which goes to `at`.
struct Placement {
  Point anchor;
  Point at;
  float scale = 1;
  float angle = 0;  // radians, clockwise
  bool mirrored = false;
  float stretch = 1;  // extra scale along the picture's own x

  // From canvas to picture coordinates.
  LinearField picture_x() const;
  LinearField picture_y() const;
  Point to_picture(Point on_canvas) const;

  // A face's box on the canvas: the bounds of its turned ellipse, since a face has no corners.
  Box to_canvas(Box face) const;
};

// An 8-bit picture with its halvings, so that it can be drawn at any scale without aliasing.
class Mipmap {
 public:
  Mipmap() = default;
  explicit Mipmap(const cv::Mat& grey);

  const cv::Mat& full() const { return levels_.front(); }

  // Beyond its edges the picture is reflected.
  Matrix draw(const Placement& placement, int side) const;

 private:
  std::vector<cv::Mat> levels_;
};

// Enough numbers for a canvas of up to 256x256, with mean 0 and deviation 1.
const float* white_noise(Random& random);

void change_gamma(Matrix& canvas, float gamma);

// Uneven light, hard shadows and another tone curve, scaled to something of `size` at `centre`.
void relight(Matrix& canvas, Point centre, float size, Random& random);

// As if enlarged from a picture with `factor` times fewer pixels along a side.
void lower_resolution(Matrix& canvas, float factor);

// What a poor camera does: glare, under- and over-exposure, noise and 8-bit levels.
void degrade(Matrix& canvas, Random& random);

}  // namespace facedir
