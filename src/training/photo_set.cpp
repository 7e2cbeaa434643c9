#include "training/photo_set.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "face/verdict.hpp"
#include "system/parallel.hpp"
#include "training/sample_picture.hpp"

namespace facedir {
namespace {

constexpr float kStoredFace = 128;  // pixels; more than any network sees
constexpr float kStoredCrowd = 1600;
constexpr float kStoredFaceless = 640;

// A labelling model understates steep poses. Where a row also has a direction, that is believed:
// the head is turned toward it until it is clearly past the boundary.
Rotation turned_toward(Rotation rotation, Direction direction) {
  constexpr float kClearDegrees = 9;
  constexpr std::array<Angles, 4> kDegreeToward{{{-1, 0}, {1, 0}, {0, 1}, {0, -1}}};
  const auto wanted = static_cast<std::size_t>(direction);
  for (int step = 0; step < 20 && direction != Direction::straight; ++step) {
    const std::vector<float> scores = direction_scores(bearing_of(rotation));
    if (scores[wanted] > 0.5F && degrees_to_boundary(scores) >= kClearDegrees) break;
    rotation = to_rotation(kDegreeToward.at(wanted)) * rotation;
  }
  return rotation;
}

LabelledFace label_of(const Sample& sample) {
  LabelledFace face{*sample.box, rotation_of(sample), 0, sample.is_ignored};
  const auto direction = from_name<Direction>(sample.label);
  if (face.rotation) {
    if (std::isnan((*sample.angles)[2])) face.slack = 12;
    if (direction) face.rotation = turned_toward(*face.rotation, *direction);
  } else if (direction) {
    // Angles are missing where the pose is too steep for the labelling model.
    constexpr std::array<Angles, 5> kSteep{{{-70, 0}, {70, 0}, {0, 45}, {0, -45}, {0, 0}}};
    face.rotation = to_rotation(kSteep.at(static_cast<std::size_t>(*direction)));
    face.slack = 12;
  }
  return face;
}

Photo load_photo(const Path& path, std::vector<LabelledFace> faces, bool is_exhaustive) {
  if (faces.empty() && !is_exhaustive) {
    throw Error("{} has no box, which this recipe needs", path.string());
  }
  const SamplePicture read = read_sample({path}, 0);
  const cv::Mat& grey = read.picture.pixels;
  Box kept = whole(grey);
  float scale = (faces.empty() ? kStoredFaceless : kStoredCrowd) / kept.size();
  for (const LabelledFace& face : faces) {
    if (face.is_ignored || intersection(face.box, kept).area() > 0) continue;
    throw Error("a box of {} lies outside the picture", path.string());
  }
  if (!is_exhaustive && faces.size() == 1) {
    const Box box = faces[0].box;
    const Box around = Box::around(box.centre(), 4.4F * box.size(), 4.4F * box.size());
    kept = from_cv(cv::Rect2f(cv::Rect(to_cv(around)) & cv::Rect(to_cv(kept))));
    scale = kStoredFace / box.size();
  }
  scale = std::min(scale, 1.0F);
  cv::Mat stored;
  cv::resize(grey(to_cv(kept)), stored, {}, scale, scale, cv::INTER_AREA);
  for (LabelledFace& face : faces) face.box = face.box.moved(kept.top_left() * -1).scaled(scale);
  return {Mipmap(stored), std::move(faces), is_exhaustive, read.fingerprint};
}

// Poses in one cell of this grid count as alike.
std::pair<long, long> pose_cell(const Rotation& rotation) {
  const Eigen::Vector3f toward = facing(rotation);
  return {std::lround(std::abs(toward[0]) * 4), std::lround(toward[1] * 5)};
}

}  // namespace

Box Photo::bounds() const { return whole(picture.full()); }

bool Photo::is_known(Point place) const {
  return is_exhaustive || std::ranges::any_of(faces, [&](const LabelledFace& face) {
           const Point offset = (place - face.box.centre()) / face.box.size();
           return std::abs(offset.x) < 0.6F && offset.y > -0.7F;
         });
}

bool Photo::is_negative(Box box) const {
  return bounds().contains(box.centre()) && is_known(box.centre()) &&
         std::ranges::all_of(
             faces, [&](const LabelledFace& face) { return overlap(box, face.box) < 0.15F; });
}

void SubjectSampler::add(const Subject& subject, float weight) {
  subjects_.push_back(subject);
  totals_.push_back((totals_.empty() ? 0 : totals_.back()) + weight);
}

const Subject& SubjectSampler::pick(Random& random) const {
  const double draw = random.uniform() * totals_.back();
  return subjects_[std::ranges::lower_bound(totals_, draw) - totals_.begin()];
}

PhotoSet::PhotoSet(const Dataset& data, const std::vector<Path>& backgrounds, int threads) {
  const std::vector<std::vector<std::size_t>> rows = data.by_picture();
  photos_.resize(rows.size() + backgrounds.size());
  parallel_for(photos_.size(), threads, [&](std::size_t index) {
    if (index >= rows.size()) {
      photos_[index] = load_photo(backgrounds[index - rows.size()], {}, true);
      return;
    }
    std::vector<LabelledFace> faces;
    for (const std::size_t row : rows[index]) {
      if (data.samples[row].box) faces.push_back(label_of(data.samples[row]));
    }
    const Sample& first = data.samples[rows[index].front()];
    photos_[index] = load_photo(first.path, std::move(faces), first.is_exhaustive);
  });
  for (const Photo& photo : photos_) {
    if (photo.faces.empty()) faceless_.push_back(&photo);
  }
  weigh_faces(data, rows);
  if (faceless_.empty() || posed_.empty()) {
    throw Error(
        "this recipe needs, for both training and validation, boxed faces with angles or a "
        "direction, and pictures without faces");
  }
}

void PhotoSet::weigh_faces(const Dataset& data, const std::vector<std::vector<std::size_t>>& rows) {
  constexpr float kFewestPixels = 12;
  const auto each_face = [&](auto visit) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
      auto next = photos_[index].faces.begin();
      for (const std::size_t row : rows[index]) {
        if (!data.samples[row].box) continue;
        const LabelledFace& face = *next++;
        if (face.is_ignored || face.box.size() < kFewestPixels) continue;
        visit(Subject{&photos_[index], face.box, &face}, data.samples[row]);
      }
    }
  };
  std::map<std::pair<long, long>, float> poses;
  std::map<std::string, float> people;
  std::map<std::string, float> sets;
  each_face([&](const Subject& subject, const Sample& sample) {
    if (subject.photo->is_exhaustive) {
      const auto crowd = static_cast<float>(subject.photo->faces.size());
      in_context_.add(subject, std::min(subject.box.size() / 24, 1.0F) / std::sqrt(crowd + 2) *
                                   (sample.is_covered ? 1.8F : 1));
    }
    if (!subject.face->rotation) return;
    ++poses[pose_cell(*subject.face->rotation)];
    ++sets[sample.set];
    if (!sample.person.empty()) ++people[sample.person];
  });
  each_face([&](const Subject& subject, const Sample& sample) {
    if (!subject.face->rotation) return;
    const bool is_tipped = sample.label == "up" || sample.label == "down";
    const float trust = is_tipped ? (sample.angles ? 3 : 6) : (sample.label.empty() ? 1 : 1.5F);
    posed_.add(subject, trust * std::pow(poses[pose_cell(*subject.face->rotation)] + 50, -0.5F) *
                            std::pow(std::max(people[sample.person] / 30, 1.0F), -0.5F) *
                            std::pow(sets[sample.set] + 2000, -0.2F));
  });
  if (in_context_.empty()) in_context_ = posed_;
}

Subject PhotoSet::pick_negative(float smallest, float largest, Random& random) const {
  const Photo& photo = *random.pick(faceless_);
  const Box bounds = photo.bounds();
  const Point centre{random.uniform(0.1F, 0.9F) * bounds.width,
                     random.uniform(0.1F, 0.9F) * bounds.height};
  const float size = random.log_uniform(smallest, largest) * bounds.size();
  return {&photo, Box::around(centre, size, size), nullptr,
          (random.chance(0.7F) ? 0 : random.within(180)) * kDegree};
}

}  // namespace facedir
