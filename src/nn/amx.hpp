#pragma once

#include "nn/product.hpp"

// The matrix product on Intel's AMX, whose registers are tiles of 16 x 16 words.

namespace facedir::amx {

// Does what `multiply` does and returns true, or does nothing if tiles would not help: on other
// processors, for floats and 16-bit whole numbers, and for small factors.
bool try_multiply(const Gathered& left, Packed right, const Scattered& result,
                  const Epilogue& epilogue);

}  // namespace facedir::amx
