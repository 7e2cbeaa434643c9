#include "training/stage.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "image/encoder.hpp"
#include "image/resample.hpp"
#include "media/picture.hpp"
#include "model/model.hpp"
#include "system/parallel.hpp"

namespace facedir {
namespace {

constexpr float kStoredFace = 100;  // pixels; more than any network sees
constexpr int kStoredRoom = 640;

cv::Mat shrunk(const cv::Mat& grey, double scale) {
  cv::Mat result;
  cv::resize(grey, result, {}, scale, scale, cv::INTER_AREA);
  return result;
}

Portrait load_portrait(const Sample& sample) {
  if (!sample.box) throw Error("{} has no box, which this recipe needs", sample.path.string());
  const std::string bytes = read_picture_file(sample.path);
  const cv::Mat grey = decode_picture(bytes, sample.path).pixels;
  const Box box = *sample.box;
  if (intersection(box, whole(grey)).area() < 4) {
    throw Error("the box of {} lies outside the picture", sample.path.string());
  }
  const float reach = 4.4F * box.size();
  const cv::Rect kept =
      cv::Rect(to_cv(Box::around(box.centre(), reach, reach))) & cv::Rect({}, grey.size());
  const float scale = std::min(1.0F, kStoredFace / box.size());

  Portrait portrait{Mipmap(shrunk(grey(kept), scale)),
                    box.moved(Point{} - from_cv(kept.tl())).scaled(scale), std::nullopt, 0,
                    fingerprint(sample.path, bytes)};
  if (const auto& angles = sample.angles) {
    portrait.rotation = to_rotation({(*angles)[0], (*angles)[1], (*angles)[2]});
  } else if (const auto direction = from_name<Direction>(sample.label)) {
    // Angles are missing where the pose is too steep for the labelling model.
    constexpr std::array<Angles, 5> kSteep{{{-70, 0}, {70, 0}, {0, 45}, {0, -45}, {0, 0}}};
    portrait.rotation = to_rotation(kSteep.at(static_cast<std::size_t>(*direction)));
    portrait.slack = 12;
  }
  return portrait;
}

// Poses in one cell of this grid count as alike.
std::pair<long, long> pose_cell(const Portrait& portrait) {
  const Eigen::Vector3f toward = facing(portrait.rotation.value_or(Rotation::Identity()));
  return {std::lround(std::abs(toward[0]) * 4), std::lround(toward[1] * 5)};
}

// 1 where the canvas shows a frame of the picture, fading to 0 over `softness` pixels before its
// edges.
Matrix frame_mask(Box frame, const Placement& placement, int side, float softness) {
  const cv::Matx23f map = placement.to_picture();
  const cv::Size2f half(frame.width / 2, frame.height / 2);
  const Matrix x = linear_field(side, map(0, 0), map(0, 1), map(0, 2) - frame.centre().x);
  const Matrix y = linear_field(side, map(1, 0), map(1, 1), map(1, 2) - frame.centre().y);
  const auto depth = (half.width - x.array().abs()).min(half.height - y.array().abs());
  return (0.5F + depth * (placement.scale / softness)).max(0.0F).min(1.0F);
}

// The point that is (x, y) face sizes from the face's centre, in the face's own upright frame.
Point beside(const Placement& placement, float size, float x, float y) {
  const float cosine = std::cos(placement.angle);
  const float sine = std::sin(placement.angle);
  return placement.at + Point{cosine * x - sine * y, sine * x + cosine * y} * size;
}

}  // namespace

Placement Decoy::placement(float pixels, int side) const {
  const float middle = static_cast<float>(side) / 2;
  return {centre, {middle, middle}, pixels / size, angle, mirrored};
}

Matrix Decoy::draw(const Placement& where, int side) const {
  const Matrix canvas = picture->draw(where, side);
  return inverted ? Matrix(1 - canvas.array()) : canvas;
}

Stage::Stage(const Dataset& faces, const std::vector<Path>& rooms, int threads)
    : portraits_(faces.samples.size()), rooms_(rooms.size()) {
  parallel_for(portraits_.size(), threads,
               [&](std::size_t index) { portraits_[index] = load_portrait(faces.samples[index]); });
  parallel_for(rooms.size(), threads, [&](std::size_t index) {
    const cv::Mat grey = read_picture(rooms[index], {kStoredRoom}).pixels;
    rooms_[index] = Mipmap(shrunk(grey, std::min(1.0, 1.0 * kStoredRoom / whole(grey).size())));
  });

  std::map<std::pair<long, long>, float> poses;
  std::map<std::string, float> people;
  for (const Portrait& portrait : portraits_) ++poses[pose_cell(portrait)];
  for (const Sample& sample : faces.samples) ++people[sample.person];
  people[""] = 1;
  float total = 0;
  for (std::size_t index = 0; index < portraits_.size(); ++index) {
    const float pictures = std::max(people[faces.samples[index].person] / 30, 1.0F);
    total += std::pow(poses[pose_cell(portraits_[index])] + 30, -0.35F) * std::pow(pictures, -0.4F);
    cumulative_weights_.push_back(total);
  }
}

const Portrait& Stage::pick_portrait(Random& random) const {
  const float draw = random.uniform() * cumulative_weights_.back();
  return portraits_[std::ranges::lower_bound(cumulative_weights_, draw) -
                    cumulative_weights_.begin()];
}

Decoy Stage::pick_decoy(float min_size, float max_size, Random& random) const {
  const Mipmap& room = random.pick(rooms_);
  const Box size = whole(room.full());
  return {&room,
          {random.uniform(0.1F, 0.9F) * size.width, random.uniform(0.1F, 0.9F) * size.height},
          random.log_uniform(min_size, max_size),
          random.chance(0.6F) ? random.normal(4 * kDegree) : random.within(180 * kDegree),
          random.chance(0.5F),
          random.chance(0.2F)};
}

Placement Stage::place(const Portrait& portrait, Point at, float size, Random& random) {
  Placement placement{portrait.box.centre(),
                      at,
                      1,
                      (random.chance(0.75F) ? random.normal(10) : random.within(48)) * kDegree,
                      random.chance(0.5F),
                      std::exp(random.normal(0.035F))};
  placement.scale = size / placed_box(portrait, placement).size();
  return placement;
}

Box Stage::placed_box(const Portrait& portrait, const Placement& placement) {
  const float width = portrait.box.width * placement.scale * placement.stretch;
  const float height = portrait.box.height * placement.scale;
  const float cosine = std::cos(placement.angle);
  const float sine = std::sin(placement.angle);
  // The bounds of the turned ellipse: a face has no corners.
  return Box::around(placement.at, std::hypot(width * cosine, height * sine),
                     std::hypot(width * sine, height * cosine));
}

Matrix Stage::backdrop(int side, Random& random) const {
  if (random.chance(0.15F)) return Matrix::Constant(side, side, random.uniform());
  const Decoy decoy = pick_decoy(20, 200, random);
  const float middle = static_cast<float>(side) / 2;
  const Placement placement{decoy.centre, {middle, middle}, 2 * middle / decoy.size, decoy.angle};
  return decoy.picture->draw(placement, side) * random.log_uniform(0.3F, 1.3F);
}

void Stage::compose(Matrix& canvas, Box frame, const Placement& placement, float size,
                    Treatment treatment, Random& random) const {
  const int side = static_cast<int>(canvas.rows());
  if (treatment == Treatment::gentle) {
    canvas = (random.log_uniform(0.75F, 1.35F) * (canvas.array() + 1e-3F).log()).exp() *
             frame_mask(frame, placement, side, 1).array();
    return;
  }
  const bool is_black_outside = random.chance(0.25F);  // as the encoder leaves it
  const float softness = is_black_outside ? 1 : std::max(1.0F, random.uniform(0, 0.2F) * size);
  const Matrix outside = 1 - frame_mask(frame, placement, side, softness).array();
  Matrix replaced = is_black_outside ? Matrix::Zero(side, side) : outside;
  if (random.chance(0.25F)) {  // everything around the head
    const float radius = random.uniform(0.55F, 0.85F) * size;
    const Matrix head = ellipse_mask(side, beside(placement, size, 0, -0.03F),
                                     {radius, 1.15F * radius}, placement.angle, 0.2F);
    replaced = replaced.array().max(1 - head.array());
  }
  if (replaced.maxCoeff() > 0) paint(canvas, backdrop(side, random), replaced);
  for (float chance = 0.35F; random.chance(chance); chance = 0.25F) {
    occlude(canvas, placement, size, random);
  }
  if (treatment == Treatment::backlit) {
    const float radius = random.uniform(0.42F, 0.7F) * size;
    const float outline = random.uniform(0.04F, 0.2F);
    Matrix figure =
        ellipse_mask(side, placement.at, {radius, std::max(1.2F * radius, 0.58F * size)},
                     placement.angle, outline);
    if (random.chance(0.7F)) {  // neck and shoulders
      figure = figure.cwiseMax(ellipse_mask(side, beside(placement, size, 0, 1.1F),
                                            {radius, 0.75F * size}, placement.angle, outline));
    }
    Matrix light = 1 - backdrop(side, random).array() * random.uniform(0, 0.5F);
    paint(light, canvas * random.log_uniform(0.1F, 0.6F), figure);
    canvas = light;
  } else if (random.chance(0.85F)) {
    relight(canvas, placement.at, size, random);
  }
  degrade(canvas, std::clamp(size / 12, 1.6F, 3.0F), random);
  if (is_black_outside) canvas.array() *= 1 - outside.array();
  if (random.chance(0.1F)) {  // the picture ends close by
    const float distance = random.uniform(0.3F, 0.65F) * size;
    const float angle =
        random.chance(0.7F) ? static_cast<float>(90 * random.below(4)) : random.within(180);
    canvas.array() *= 1 - edge_mask(side, placement.at, distance, angle * kDegree, 1).array();
  }
}

void Stage::occlude(Matrix& canvas, const Placement& placement, float size, Random& random) const {
  enum Kind { thing, hand, hat, hair };
  struct Extent {
    cv::Vec2f x;  // ranges, in face sizes
    cv::Vec2f y;
    cv::Vec2f length;
    cv::Vec2f breadth;
    float turn;  // degrees
  };
  static const std::array<Extent, 4> kExtents{{
      {{-0.5F, 0.5F}, {-0.5F, 0.55F}, {0.1F, 0.4F}, {0.04F, 0.22F}, 180},
      {{-0.45F, 0.45F}, {0.1F, 0.6F}, {0.25F, 0.5F}, {0.1F, 0.22F}, 180},
      {{-0.15F, 0.15F}, {-0.7F, -0.48F}, {0.5F, 0.85F}, {0.25F, 0.4F}, 20},
      {{-0.5F, 0.5F}, {-0.45F, 0}, {0.08F, 0.22F}, {0.3F, 0.6F}, 35},
  }};
  const int side = static_cast<int>(canvas.rows());
  const int kind = random.below(kExtents.size());
  const Extent& extent = kExtents.at(kind);
  const auto from = [&](cv::Vec2f range) { return random.uniform(range[0], range[1]); };
  const std::array draws{from(extent.x), from(extent.y), from(extent.length), from(extent.breadth)};
  const float angle = placement.angle + random.within(extent.turn * kDegree);
  const Matrix mask =
      ellipse_mask(side, beside(placement, size, draws[0], draws[1]),
                   {draws[2] * size, draws[3] * size}, angle, random.uniform(0.1F, 0.3F));
  if (kind == thing || kind == hat) {
    paint(canvas, backdrop(side, random), mask);
    return;
  }
  // Fingers and strands are stripes along the shape, in the tone of the skin or a darker one.
  const Matrix face = ellipse_mask(side, placement.at, {size / 3, size / 3}, 0, 0.2F);
  const float skin = face.cwiseProduct(canvas).sum() / (face.sum() + 1e-3F);
  const float tone =
      skin * (kind == hand ? random.uniform(0.8F, 1.35F) : random.log_uniform(0.1F, 1.2F));
  const float across = angle + (kind == hand ? 90 * kDegree : 0);
  const float pace = 180 * kDegree / std::max(1.5F, random.uniform(0.07F, 0.14F) * size);
  const Matrix phase =
      linear_field(side, pace * std::cos(across), pace * std::sin(across), random.uniform(0, 3));
  const float relief = random.uniform(0.1F, 0.5F);
  paint(canvas, tone * (1 + relief * (phase.array().sin().abs() - 0.7F)), mask);
}

Matrix Stage::draw(const Portrait& portrait, const Placement& placement, int side, Random& random,
                   Treatment treatment) const {
  Matrix canvas = portrait.picture.draw(placement, side);
  compose(canvas, whole(portrait.picture.full()), placement, placed_box(portrait, placement).size(),
          treatment, random);
  return canvas;
}

Matrix Stage::draw(const Decoy& decoy, float size, int side, Random& random,
                   Treatment treatment) const {
  const float jitter = treatment == Treatment::gentle ? 0.5F : 1;
  Placement placement = decoy.placement(size, side);
  placement.at += Point{random.normal(jitter * 0.04F * size), random.normal(jitter * 0.04F * size)};
  placement.scale *= std::exp(random.normal(jitter * 0.07F));
  placement.angle += random.normal(jitter * 5 * kDegree);
  Matrix canvas = decoy.draw(placement, side);
  Box frame = whole(decoy.picture->full());
  if (random.chance(jitter * 0.35F)) {  // most portraits end near the face
    const float width = random.uniform(0.9F, 2) * decoy.size;
    frame = intersection(frame, Box::around(decoy.centre, width, random.uniform(1, 1.25F) * width));
  }
  compose(canvas, frame, placement, size, treatment, random);
  return canvas;
}

}  // namespace facedir
