#pragma once

#include "model/model.hpp"

namespace facedir {

// Gives a whole-frame model its prototypes, from the training inputs, and the limits beyond which
// a picture is unlike them, from the validation inputs too.
void learn_familiarity(Model& model, const Matrix& training, const Matrix& validation);

}  // namespace facedir
