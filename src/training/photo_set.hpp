#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "face/angles.hpp"
#include "training/augment.hpp"

namespace facedir {

struct LabelledFace {
  Box box;
  std::optional<Rotation> rotation;
  float slack = 0;  // degrees by which `rotation` may be off, where only a direction was given
  bool is_ignored = false;
};

// A training picture in memory. A portrait is cut from its file with a wide margin.
struct Photo {
  Mipmap picture;
  std::vector<LabelledFace> faces;
  bool is_exhaustive = false;  // it shows no other face
  std::uint64_t fingerprint = 0;

  Box bounds() const;

  // Whether there can be no unlabelled face centred there. Portraits may show other people, so of
  // those only the face's own surroundings and the body below it are known.
  bool is_known(Point place) const;

  // Whether this box is surely no face's.
  bool is_negative(Box box) const;
};

// A face, or a square of a photo that is none.
struct Subject {
  const Photo* photo = nullptr;
  Box box;
  const LabelledFace* face = nullptr;
  float angle = 0;  // radians by which a negative is turned to look most like a face
};

// Draws subjects, each as often as its weight says.
class SubjectSampler {
 public:
  void add(const Subject& subject, float weight);
  bool empty() const { return subjects_.empty(); }
  const Subject& pick(Random& random) const;

 private:
  std::vector<Subject> subjects_;
  std::vector<double> totals_;  // cumulative
};

// The pictures that scenes are composed from.
class PhotoSet {
 public:
  // `backgrounds` show no face. Throws unless there are both faces and pictures without.
  PhotoSet(const Dataset& data, const std::vector<Path>& backgrounds, int threads);
  PhotoSet(const PhotoSet&) = delete;
  PhotoSet& operator=(const PhotoSet&) = delete;

  const std::vector<Photo>& photos() const { return photos_; }

  // Faces with a rotation. Rare poses come up more often than common ones, as do those with a
  // direction, and people and sets with many pictures less often.
  const SubjectSampler& posed() const { return posed_; }

  // Faces in photos whose every face is labelled, a crowd's less often and covered ones more; or
  // if there are no such photos, all faces.
  const SubjectSampler& in_context() const { return in_context_; }

  // A random square of a faceless picture, between these shares of its long side.
  Subject pick_negative(float smallest, float largest, Random& random) const;

 private:
  void weigh_faces(const Dataset& data, const std::vector<std::vector<std::size_t>>& rows);

  std::vector<Photo> photos_;
  std::vector<const Photo*> faceless_;
  SubjectSampler posed_;
  SubjectSampler in_context_;
};

}  // namespace facedir
