#include "training/augment.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "image/resample.hpp"

namespace facedir {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;

// Folds a coordinate back into 0 to `last`.
FACEDIR_INLINE float reflected(float place, float last) {
  const float periods = (place / (2 * last) + kRoundingShift) - kRoundingShift;
  return clamped(std::abs(place - periods * 2 * last), 0, last - 1e-2F);
}

}  // namespace

LinearField LinearField::along(Point origin, float angle, float unit) {
  const Point direction = Point{std::cos(angle), std::sin(angle)} / unit;
  return {direction.x, direction.y, -direction.dot(origin)};
}

Ellipse::Ellipse(Point centre, Point radii, float angle, float softness)
    : u_(LinearField::along(centre, angle, radii.x)),
      v_(LinearField::along(centre, angle + kHalfTurn / 2, radii.y)),
      steepness_(0.5F / softness) {}

LinearField Placement::picture_x() const {
  LinearField field = LinearField::along(at, angle, (mirrored ? -scale : scale) * stretch);
  field.c += anchor.x;
  return field;
}

LinearField Placement::picture_y() const {
  LinearField field = LinearField::along(at, angle + kHalfTurn / 2, scale);
  field.c += anchor.y;
  return field;
}

Point Placement::to_picture(Point on_canvas) const {
  return {picture_x()(on_canvas.x, on_canvas.y), picture_y()(on_canvas.x, on_canvas.y)};
}

Box Placement::to_canvas(Box face) const {
  const float cosine = std::cos(angle);
  const float sine = std::sin(angle);
  const float x = (face.centre().x - anchor.x) * (mirrored ? -scale : scale) * stretch;
  const float y = (face.centre().y - anchor.y) * scale;
  const float width = face.width * scale * stretch;
  const float height = face.height * scale;
  return Box::around(at + Point{cosine * x - sine * y, sine * x + cosine * y},
                     std::hypot(width * cosine, height * sine),
                     std::hypot(width * sine, height * cosine));
}

Mipmap::Mipmap(const cv::Mat& grey) : levels_{grey} {
  if (std::min(grey.rows, grey.cols) < 2) cv::resize(grey, levels_[0], {}, 2, 2);
  while (std::min(levels_.back().rows, levels_.back().cols) >= 16) {
    cv::Mat half;
    cv::resize(levels_.back(), half, {}, 0.5, 0.5, cv::INTER_AREA);
    levels_.push_back(half);
  }
}

// Bilinear. Only fetching the pixels is not vector work, which makes it several times faster than
// cv::warpAffine.
Matrix Mipmap::draw(const Placement& placement, int side) const {
  std::size_t level = 0;
  float shrink = 1;
  for (; placement.scale < 0.65F * shrink && level + 1 < levels_.size(); shrink /= 2) ++level;
  const cv::Mat& source = levels_[level];
  const LinearField to_x = placement.picture_x();
  const LinearField to_y = placement.picture_y();
  const Point last{static_cast<float>(source.cols - 1), static_cast<float>(source.rows - 1)};
  const int step = static_cast<int>(source.step[0]);
  Matrix canvas(side, side);
  Matrix shares(2, side);
  std::vector<std::int32_t> words(side);  // each pixel's offset, and then its four neighbours
  vectorised([=, pixels = source.data, right = &shares(0, 0), lower = &shares(1, 0),
              word = words.data(), values = canvas.data()](auto /*isa*/) {
    for (int row = 0; row < side; ++row) {
      each_index(side, [=, y = static_cast<float>(row) + 0.5F](auto column) {
        const float x = static_cast<float>(static_cast<int>(column)) + 0.5F;
        const float across = reflected(to_x(x, y) * shrink - 0.5F, last.x);
        const float down = reflected(to_y(x, y) * shrink - 0.5F, last.y);
        const int left = static_cast<int>(across);
        const int top = static_cast<int>(down);
        right[column] = across - static_cast<float>(left);
        lower[column] = down - static_cast<float>(top);
        word[column] = top * step + left;
      });
      for (int column = 0; column < side; ++column) {
        const uchar* corner = pixels + word[column];
        word[column] = load<std::uint16_t>(corner) | load<std::uint16_t>(corner + step) << 16;
      }
      each_index(side, [=](auto column) {
        const auto pixel = [&](int byte) {
          return static_cast<float>(word[column] >> 8 * byte & 255);
        };
        const float above = pixel(0) + right[column] * (pixel(1) - pixel(0));
        const float below = pixel(2) + right[column] * (pixel(3) - pixel(2));
        values[row * side + column] = (above + lower[column] * (below - above)) * (1 / 255.0F);
      });
    }
  });
  return canvas;
}

const float* white_noise(Random& random) {
  constexpr int kStock = 1 << 16;  // drawing fresh numbers would cost more than all the rest
  static const Row stock = [] {
    Random fixed(0);
    Row values(2 * kStock);
    for (float& value : values) value = fixed.normal();
    return values;
  }();
  return &stock[random.below(kStock)];
}

void change_gamma(Matrix& canvas, float gamma) {
  each_pixel(canvas, [=](float value, auto...) {
    return vector_exp(gamma * vector_log(clamped(value, 0, 10) + 1e-3F));
  });
}

void relight(Matrix& canvas, Point centre, float size, Random& random) {
  if (random.chance(0.45F)) {
    const LinearField distance = LinearField::along(centre, random.within(kHalfTurn), size);
    each_pixel(canvas, [=, slope = random.uniform(0, 1.2F)](float value, float x, float y, auto) {
      return value * vector_exp(slope * clamped(distance(x, y), -0.8F, 0.5F));
    });
  }
  if (random.chance(0.15F)) {  // a shadow's edge
    const float angle = random.within(kHalfTurn);
    const float softness = random.uniform(0.03F, 0.4F);
    LinearField beyond = LinearField::along(centre, angle, softness * size);
    beyond.c += 0.5F + random.within(0.35F) / softness;
    each_pixel(canvas,
               [=, depth = random.uniform(0.3F, 0.8F)](float value, float x, float y, auto) {
                 return value * (1 - depth * clamped(beyond(x, y), 0, 1));
               });
  }
  if (random.chance(0.2F)) {  // a patch of sun or shade, or darker skin
    const Point offset{random.normal(0.15F), random.normal(0.15F)};
    const float radius = random.uniform(0.25F, 0.7F) * size;
    const Ellipse patch(centre + offset * size, {radius, 1.3F * radius}, random.normal(0.5F), 0.4F);
    each_pixel(canvas,
               [=, gain = random.log_uniform(0.25F, 1.6F)](float value, float x, float y, auto) {
                 return value * (1 + (gain - 1) * patch(x, y));
               });
  }
  if (random.chance(0.7F)) change_gamma(canvas, random.log_uniform(0.55F, 1.9F));
}

void lower_resolution(Matrix& canvas, float factor) {
  const auto side = std::lround(static_cast<float>(canvas.rows()) / factor);
  Matrix small(side, side);
  resample(canvas, whole(canvas), small);
  resample(small, whole(small), canvas);
}

void degrade(Matrix& canvas, Random& random) {
  const float glare = random.chance(0.12F) ? random.uniform(0, 0.5F) : 0;
  // Exposure follows the brightest part, as a camera's does, so that no picture is lost in white.
  const float peak =
      random.chance(0.12F) ? random.log_uniform(0.1F, 0.6F) : random.log_uniform(0.6F, 1.5F);
  const float brightest = canvas.maxCoeff();
  const float gain = std::min(peak / (brightest + glare * (1 - brightest) + 1e-3F), 2 * peak);
  const float noise = random.chance(0.35F) ? random.log_uniform(0.004F, 0.05F) *
                                                 std::sqrt(peak * gain * canvas.mean())
                                           : 0;
  each_pixel(canvas, [=, grain = white_noise(random)](float value, float, float, auto index) {
    const float level = clamped((value + glare * (1 - value)) * gain + noise * grain[index], 0, 1);
    return ((level * 255 + kRoundingShift) - kRoundingShift) * (1 / 255.0F);
  });
}

}  // namespace facedir
