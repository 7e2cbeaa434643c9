#pragma once

#include "nn/network.hpp"

namespace facedir {

// A linear change of the 30x32 inputs under which descent goes much faster: they are sharpened, so
// that edges weigh as much as broad patches, then centred and scaled. Being linear, it folds into
// the first layer, and the trained network still takes plain pixels in [0,1].
class Preconditioner {
 public:
  // `sharpening`, from 0 to below 1, is the share of a blurred copy that is taken away.
  Preconditioner(const Matrix& inputs, float sharpening);

  void apply(float* input) const;

  // Between a layer on plain pixels and one with the same sums on changed ones.
  void unfold(Layer& first) const;
  void fold(Layer& first) const;

 private:
  void sharpen(float* picture) const;

  float sharpening_;
  Row mean_;  // of the sharpened inputs
  float scale_ = 1;
};

}  // namespace facedir
