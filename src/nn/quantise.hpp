#pragma once

#include "nn/network.hpp"

namespace facedir {

// Post-training quantisation of a relu network: gives hidden layers `bits`, and the input and
// what dense layers read twelve, with the steps that lose least on these inputs. The weights are
// rounded to bfloat16, which halves their file and is still finer than 8 bits.
void quantise(Network& network, const Matrix& inputs, int bits);

}  // namespace facedir
