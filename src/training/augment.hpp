#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/random.hpp"
#include "media/opencv_bridge.hpp"
#include "nn/matrix.hpp"

// Random changes that make one training picture stand for many. Pictures are floats in [0,1].

namespace facedir {

// How a picture lands on a canvas: mirrored, scaled and turned about `anchor`, which goes to `at`.
struct Placement {
  Point anchor;
  Point at;
  float scale = 1;
  float angle = 0;  // radians, clockwise
  bool mirrored = false;
  float stretch = 1;  // extra scale along the picture's own x

  // From canvas to picture coordinates, in which a pixel's centre is at +0.5.
  cv::Matx23f to_picture() const;
  Point to_picture(Point on_canvas) const;
};

// An 8-bit picture with its halvings, so that it can be drawn at any scale without aliasing.
class Mipmap {
 public:
  Mipmap() = default;
  explicit Mipmap(const cv::Mat& grey);

  const cv::Mat& full() const { return levels_.front(); }

  // A square canvas. Beyond its edges the picture is reflected.
  Matrix draw(const Placement& placement, int side) const;

 private:
  std::vector<cv::Mat> levels_;
};

// a x + b y + c at the centre of each pixel of a square canvas.
Matrix linear_field(int side, float a, float b, float c);

// 1 inside a turned ellipse and 0 outside, with an edge that is `softness` radii wide.
Matrix ellipse_mask(int side, Point centre, cv::Size2f radii, float angle, float softness);

// 1 on one side of a straight edge that passes `distance` from `origin`, and 0 on origin's side.
Matrix edge_mask(int side, Point origin, float distance, float angle, float softness);

inline void paint(Matrix& canvas, const Matrix& layer, const Matrix& mask) {
  canvas += mask.cwiseProduct(layer - canvas);
}

// Uneven light, hard shadows and another tone curve, scaled to something of `size` at `centre`.
void relight(Matrix& canvas, Point centre, float size, Random& random);

// What a poor camera does: blur, under- and over-exposure, noise and 8-bit levels.
void degrade(Matrix& canvas, float max_blur, Random& random);

}  // namespace facedir
