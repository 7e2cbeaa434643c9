#pragma once

#include <cstring>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace facedir {

// Eight floats. The compiler maps this to one AVX register, or to two with SSE or NEON.
using Lanes = float __attribute__((vector_size(32)));

template <typename Vector = Lanes>
inline Vector load(const void* address) {
  Vector vector;
  std::memcpy(&vector, address, sizeof vector);
  return vector;
}

template <typename Vector>
inline void store(void* address, Vector vector) {
  std::memcpy(address, &vector, sizeof vector);
}

template <typename Vector, typename Scalar>
inline Vector at_least(Vector vector, Scalar floor) {
  const Vector floors = Vector{} + floor;
  return vector < floors ? floors : vector;
}

// While it lives, this thread rounds tiny floats to zero. Momentum decays toward such values, and
// x86 processors take up to a hundred times longer over each.
class FlushDenormals {
 public:
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
#if defined(__SSE__)
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040U); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#else
  FlushDenormals() {}
#endif
};

}  // namespace facedir
