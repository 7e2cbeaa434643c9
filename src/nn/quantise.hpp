#pragma once

#include "nn/network.hpp"

namespace facedir {

// Post-training quantisation of a relu network: gives every hidden layer `bits`, and the input
// twelve, with the steps that lose least on these inputs. The weights are rounded to bfloat16,
// which halves their file and is still finer than 8 bits.
void quantise(Network& network, const Matrix& inputs, int bits);

}  // namespace facedir
