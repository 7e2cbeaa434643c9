#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "data/dataset.hpp"
#include "face/angles.hpp"
#include "training/augment.hpp"

namespace facedir {

// A labelled face, cut from its picture with a wide margin.
struct Portrait {
  Mipmap picture;
  Box box;
  std::optional<Rotation> rotation;
  float slack = 0;  // degrees by which `rotation` may be off, where only a direction was given
  std::uint64_t fingerprint = 0;
};

// Something on a picture that is not a face.
struct Decoy {
  const Mipmap* picture = nullptr;
  Point centre;
  float size = 0;  // pixels of the picture
  float angle = 0;
  bool mirrored = false;
  bool inverted = false;  // as a photographic negative: new shapes from the same rooms

  // Exactly `pixels` large, in the middle of a square canvas.
  Placement placement(float pixels, int side) const;
  Matrix draw(const Placement& where, int side) const;
};

// How a scene is made.
//   harsh    a new background, things in front, new light and a poor camera, each by chance
//   backlit  the same, with the head dark against a bright background
//   gentle   as the picture is, but for its tone curve
enum class Treatment { harsh, backlit, gentle };

// Composes training scenes from faces and from pictures that have none.
class Stage {
 public:
  Stage(const Dataset& faces, const std::vector<Path>& rooms, int threads);

  const std::vector<Portrait>& portraits() const { return portraits_; }
  const std::vector<Mipmap>& rooms() const { return rooms_; }

  // Rare poses come up more often than common ones, and people with many pictures less often.
  const Portrait& pick_portrait(Random& random) const;
  Decoy pick_decoy(float min_size, float max_size, Random& random) const;

  // A random turn, mirroring and stretch for a face of `size` pixels, centred `at`.
  static Placement place(const Portrait& portrait, Point at, float size, Random& random);
  static Box placed_box(const Portrait& portrait, const Placement& placement);

  Matrix draw(const Portrait& portrait, const Placement& placement, int side, Random& random,
              Treatment treatment = Treatment::harsh) const;

  // The decoy, `size` pixels large in the middle, with the same treatment as a face, so that no
  // trace of the composing tells faces from other things.
  Matrix draw(const Decoy& decoy, float size, int side, Random& random,
              Treatment treatment = Treatment::harsh) const;

 private:
  Matrix backdrop(int side, Random& random) const;
  void compose(Matrix& canvas, Box frame, const Placement& placement, float size,
               Treatment treatment, Random& random) const;
  void occlude(Matrix& canvas, const Placement& placement, float size, Random& random) const;

  std::vector<Portrait> portraits_;
  std::vector<float> cumulative_weights_;
  std::vector<Mipmap> rooms_;
};

}  // namespace facedir
