#pragma once

#include "training/photo_set.hpp"

// Training scenes. Faces and negatives get the same treatment, so that no trace of the composing
// tells one from the other.

namespace facedir {

//   gentle   as the picture is, but for its tone curve, and now and then its resolution
//   harsh    a new background, things in front, new light and a poor camera, each by chance
//   backlit  the same, with the subject dark against a bright background
enum class SceneStyle { gentle, harsh, backlit };

// The value of a scene's pixels that lie outside the picture.
constexpr float kOutside = -1;

struct Scene {
  Subject subject;
  SceneStyle style = SceneStyle::gentle;
  Placement placement;
  Box frame;       // the part of the photo that is shown, in its own pixels
  float blur = 1;  // pixels of the canvas for each that is left of the picture

  // Puts the subject `at` a place, `size` pixels large and turned by `angle` radians. Its
  // mirroring, framing and blur are by chance.
  Scene(const Subject& shown, SceneStyle how, Point at, float size, float angle, Random& random);

  // With `hides_others`, the other faces of the photo may be painted over.
  Matrix draw(const PhotoSet& photos, int side, bool hides_others, Random& random) const;
};

}  // namespace facedir
