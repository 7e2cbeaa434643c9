#pragma once

#include <algorithm>
#include <cmath>

// In pixels, with x right and y down. A pixel's centre is at +0.5.

namespace facedir {

struct Point {
  float x = 0;
  float y = 0;

  float length() const { return std::sqrt(dot(*this)); }
  float dot(Point other) const { return x * other.x + y * other.y; }

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
  friend Point operator/(Point a, float divisor) { return {a.x / divisor, a.y / divisor}; }
  Point& operator+=(Point other) { return *this = *this + other; }
  Point& operator*=(float factor) { return *this = *this * factor; }
  bool operator==(const Point&) const = default;
};

struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  static Box around(Point centre, float width, float height) {
    return {centre.x - width / 2, centre.y - height / 2, width, height};
  }
  static Box between(Point top_left, Point bottom_right) {
    return {top_left.x, top_left.y, bottom_right.x - top_left.x, bottom_right.y - top_left.y};
  }

  Point top_left() const { return {x, y}; }
  Point bottom_right() const { return {x + width, y + height}; }
  Point centre() const { return (top_left() + bottom_right()) / 2; }
  float size() const { return std::max(width, height); }  // the longer side
  float area() const { return width * height; }
  bool contains(Point point) const {
    return x <= point.x && point.x < x + width && y <= point.y && point.y < y + height;
  }

  Box moved(Point by) const { return {x + by.x, y + by.y, width, height}; }
  Box scaled(float by) const { return {x * by, y * by, width * by, height * by}; }  // about (0, 0)
  Box scaled(Point by) const { return {x * by.x, y * by.y, width * by.x, height * by.y}; }
  bool operator==(const Box&) const = default;
};

// All zero if they do not meet.
inline Box intersection(Box first, Box second) {
  const Point one = first.bottom_right();
  const Point other = second.bottom_right();
  const Box shared = Box::between({std::max(first.x, second.x), std::max(first.y, second.y)},
                                  {std::min(one.x, other.x), std::min(one.y, other.y)});
  return shared.width > 0 && shared.height > 0 ? shared : Box{};
}

// Intersection over union.
inline float overlap(Box first, Box second) {
  const float shared = intersection(first, second).area();
  return shared / (first.area() + second.area() - shared);
}

// `share` of the way from the first to the second.
inline Box blend(Box first, Box second, float share) {
  const auto mix = [share](Point from, Point to) { return from + (to - from) * share; };
  return Box::between(mix(first.top_left(), second.top_left()),
                      mix(first.bottom_right(), second.bottom_right()));
}

}  // namespace facedir
