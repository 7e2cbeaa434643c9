#include "training/scene.hpp"

#include <algorithm>
#include <cmath>

namespace facedir {
namespace {

// The subject on the canvas.
struct Head {
  Point centre;
  float size;
  float angle;

  // The point that is (x, y) sizes from the centre, in the head's own upright frame.
  Point beside(float x, float y) const {
    const float cosine = std::cos(angle);
    const float sine = std::sin(angle);
    return centre + Point{cosine * x - sine * y, sine * x + cosine * y} * size;
  }
  Ellipse ellipse(float x, float y, Point radii, float softness, float turn = 0) const {
    return {beside(x, y), radii * size, angle + turn, softness};
  }
};

// Portraits often end near the face, and pictures sometimes cut through one.
Box pick_frame(const Subject& subject, SceneStyle style, Random& random) {
  const Box box = subject.box;
  Point first = subject.photo->bounds().top_left();
  Point last = subject.photo->bounds().bottom_right();
  if (random.chance(subject.face == nullptr ? 0.2F : 0.06F)) {
    const auto margin = [&] { return random.uniform(-0.05F, 0.4F) * box.size(); };
    first = box.top_left() - Point{margin(), margin()};
    last = box.bottom_right() + Point{margin(), margin()};
  } else if (style != SceneStyle::gentle && random.chance(0.14F)) {
    const float lost = random.uniform(-0.15F, 0.45F);
    const int edge = random.below(4);
    if (edge == 0) first.x = box.x + lost * box.width;
    if (edge == 1) first.y = box.y + lost * box.height;
    if (edge == 2) last.x = box.x + (1 - lost) * box.width;
    if (edge == 3) last.y = box.y + (1 - lost) * box.height;
  }
  return intersection(subject.photo->bounds(), Box::between(first, last));
}

// 0 inside the scene's frame and 1 outside, with an edge that is `softness` pixels wide.
auto beyond_frame(const Scene& scene, float softness) {
  const Placement& placement = scene.placement;
  return [to_x = placement.picture_x(), to_y = placement.picture_y(), middle = scene.frame.centre(),
          half = Point{scene.frame.width, scene.frame.height} / 2,
          steepness = placement.scale / softness](float x, float y) {
    const float across = std::abs(to_x(x, y) - middle.x) - half.x;
    const float down = std::abs(to_y(x, y) - middle.y) - half.y;
    return clamped(0.5F + steepness * (across > down ? across : down), 0, 1);
  };
}

bool is_all_inside(const Scene& scene, int side) {
  const auto far = static_cast<float>(side);
  return std::ranges::all_of(
      std::array<Point, 4>{{{0, 0}, {far, 0}, {0, far}, {far, far}}},
      [&](Point corner) { return scene.frame.contains(scene.placement.to_picture(corner)); });
}

Matrix backdrop(const PhotoSet& photos, int side, Random& random) {
  if (random.chance(0.2F)) return Matrix::Constant(side, side, random.uniform());
  const Subject place = photos.pick_negative(0.1F, 0.8F, random);
  const auto canvas = static_cast<float>(side);
  const Matrix drawn = place.photo->picture.draw(
      {place.box.centre(), Point{canvas, canvas} / 2, canvas / place.box.size(), place.angle},
      side);
  return drawn * random.log_uniform(0.3F, 1.3F);
}

float skin_tone(const Matrix& canvas, const Head& head) {
  const Box middle =
      intersection(Box::around(head.centre, head.size / 2, head.size / 2),
                   {0, 0, static_cast<float>(canvas.cols()), static_cast<float>(canvas.rows())});
  if (middle.width < 1 || middle.height < 1) return 0.5F;
  const auto whole_pixels = [](float length) { return static_cast<Eigen::Index>(length); };
  return canvas
      .block(whole_pixels(middle.y), whole_pixels(middle.x), whole_pixels(middle.height),
             whole_pixels(middle.width))
      .mean();
}

void occlude(Matrix& canvas, const Head& head, const PhotoSet& photos, Random& random) {
  struct Range {
    float low;
    float high;
  };
  struct Occluder {  // in head sizes
    Range x, y, length, breadth;
    float turn;     // degrees, at most
    Range tone;     // times the skin's; none for a piece of another picture
    float stripes;  // their direction, in degrees from its length: fingers, strands or pleats
    float grain;
  };
  constexpr std::array<Occluder, 7> kOccluders{{
      {{-0.5F, 0.5F}, {-0.5F, 0.55F}, {0.1F, 0.4F}, {0.04F, 0.22F}, 180},    // a thing
      {{-0.15F, 0.15F}, {-0.7F, -0.48F}, {0.5F, 0.85F}, {0.25F, 0.4F}, 20},  // a hat
      {{-0.45F, 0.45F},
       {0.1F, 0.6F},
       {0.25F, 0.5F},
       {0.1F, 0.22F},
       180,
       {0.8F, 1.35F},
       90},  // a hand
      {{-0.5F, 0.5F},
       {-0.45F, 0},
       {0.08F, 0.22F},
       {0.3F, 0.6F},
       35,
       {0.1F, 1.2F},
       0,
       0.1F},                                                                             // hair
      {{-0.1F, 0.1F}, {0.22F, 0.34F}, {0.3F, 0.42F}, {0.18F, 0.27F}, 10, {0.3F, 2}, 90},  // a mask
      {{-0.1F, 0.1F},
       {0.36F, 0.5F},
       {0.25F, 0.4F},
       {0.14F, 0.26F},
       15,
       {0.15F, 0.7F},
       0,
       0.3F},  // a beard
      {{-0.1F, 0.1F},
       {-0.16F, -0.06F},
       {0.3F, 0.42F},
       {0.06F, 0.1F},
       8,
       {0.08F, 0.4F},
       90},  // sunglasses
  }};
  const Occluder& kind = kOccluders.at(random.below(kOccluders.size()));
  const auto from = [&](Range range) { return random.uniform(range.low, range.high); };
  const std::array draws{from(kind.x),
                         from(kind.y),
                         from(kind.length),
                         from(kind.breadth),
                         random.within(kind.turn * kDegree),
                         random.uniform(0.1F, 0.3F)};
  const Ellipse mask = head.ellipse(draws[0], draws[1], {draws[2], draws[3]}, draws[5], draws[4]);
  if (kind.tone.high == 0) {
    return paint(canvas, backdrop(photos, static_cast<int>(canvas.rows()), random), mask);
  }
  const float tone = skin_tone(canvas, head) * random.log_uniform(kind.tone.low, kind.tone.high);
  const float width = std::max(1.5F, random.uniform(0.07F, 0.14F) * head.size);
  const LinearField phase =
      LinearField::along({}, head.angle + draws[4] + kind.stripes * kDegree, width);
  const float relief = random.uniform(0, 0.5F);
  each_pixel(canvas, [=, grain = kind.grain, noise = white_noise(random)](float value, float x,
                                                                          float y, auto index) {
    const float across = phase(x, y) - ((phase(x, y) + kRoundingShift) - kRoundingShift);
    const float shade = 1 + relief * (0.3F - 4 * across * across) + grain * noise[index];
    return value + mask(x, y) * (clamped(tone * shade, 0, 1) - value);
  });
}

void light_from_behind(Matrix& canvas, const Scene& scene, const Head& head, bool is_alone,
                       const PhotoSet& photos, Random& random) {
  const float dimming = random.log_uniform(0.12F, 0.6F);
  const float pattern = random.uniform(0, 0.5F);
  const float brightest = random.uniform(0.8F, 1);
  const Matrix light =
      brightest - backdrop(photos, static_cast<int>(canvas.rows()), random).array() * pattern;
  canvas *= dimming;
  paint(canvas, light, beyond_frame(scene, 1));
  if (!is_alone ||
      (!is_all_inside(scene, static_cast<int>(canvas.rows())) && random.chance(0.5F))) {
    return;
  }
  const float radius = random.uniform(0.42F, 0.7F);
  const float outline = random.uniform(0.04F, 0.2F);
  const Ellipse skull = head.ellipse(0, 0, {radius, std::max(1.2F * radius, 0.58F)}, outline);
  const Ellipse body = head.ellipse(0, 1.1F, {radius, 0.75F}, outline);
  paint(canvas, light, [=](float x, float y) { return (1 - skull(x, y)) * (1 - body(x, y)); });
}

}  // namespace

Scene::Scene(const Subject& shown, SceneStyle how, Point at, float size, float angle,
             Random& random)
    : subject(shown),
      style(how),
      placement{shown.box.centre(),
                at,
                1,
                angle,
                random.chance(0.5F),
                std::exp(random.normal(how == SceneStyle::gentle ? 0.01F : 0.035F))},
      frame(pick_frame(shown, how, random)) {
  placement.angle += placement.mirrored ? -shown.angle : shown.angle;
  placement.scale = size / placement.to_canvas(shown.box).size();
  constexpr float kFewestPixels = 10;  // along a face
  if (style != SceneStyle::gentle && random.chance(0.25F)) {
    blur = random.log_uniform(1.1F, std::clamp(size / kFewestPixels, 1.3F, 4.6F));
  } else if (style == SceneStyle::gentle && shown.box.size() > 32 && random.chance(0.2F)) {
    blur = std::clamp(size / random.uniform(kFewestPixels, 16), 1.0F, 4.6F);  // a thumbnail
  }
}

Matrix Scene::draw(const PhotoSet& photos, int side, bool hides_others, Random& random) const {
  Matrix canvas = subject.photo->picture.draw(placement, side);
  const Head head{placement.at, placement.to_canvas(subject.box).size(), placement.angle};
  const bool is_alone = hides_others || subject.photo->faces.size() <= 1;
  const bool is_framed = !is_all_inside(*this, side);
  const bool is_cut_off = is_framed && style != SceneStyle::backlit &&
                          random.chance(0.15F + 0.4F * head.size / static_cast<float>(side));
  if (is_framed && !is_cut_off && style != SceneStyle::backlit) {
    const float softness = std::max(1.0F, random.uniform(-0.1F, 0.2F) * head.size);
    paint(canvas, backdrop(photos, side, random), beyond_frame(*this, softness));
  }
  if (style == SceneStyle::gentle) {
    change_gamma(canvas, random.log_uniform(0.7F, 1.45F));
    if (blur > 1) lower_resolution(canvas, blur);
  } else {
    if (style == SceneStyle::harsh && is_alone && random.chance(0.15F)) {
      const float radius = random.uniform(0.55F, 0.85F);
      const Ellipse kept = head.ellipse(0, -0.03F, {radius, 1.15F * radius}, 0.2F);
      paint(canvas, backdrop(photos, side, random),
            [=](float x, float y) { return 1 - kept(x, y); });
    }
    for (float chance = 0.35F; random.chance(chance); chance = 0.15F) {
      occlude(canvas, head, photos, random);
    }
    if (style == SceneStyle::backlit) {
      light_from_behind(canvas, *this, head, is_alone, photos, random);
    } else if (random.chance(0.85F)) {
      relight(canvas, head.centre, head.size, random);
    }
    if (blur > 1) lower_resolution(canvas, blur);
    degrade(canvas, random);
  }
  if (is_cut_off) {
    each_pixel(canvas, [beyond = beyond_frame(*this, 1)](float value, float x, float y, auto) {
      return beyond(x, y) > 0.5F ? kOutside : value;
    });
  }
  return canvas;
}

}  // namespace facedir
