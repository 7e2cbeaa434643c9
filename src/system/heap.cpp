#include "system/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace facedir {

void prepare_heap() {
#ifdef __GLIBC__
  constexpr int kHugePage = 2 << 20;
  constexpr int kStart = 12 * kHugePage;
  mallopt(M_MMAP_THRESHOLD, kStart + 2 * kHugePage);
  mallopt(M_TRIM_THRESHOLD, 3 * kStart);
  if (void* start = std::aligned_alloc(kHugePage, kStart)) {
    madvise(start, kStart, MADV_HUGEPAGE);
    std::free(start);
  }
#endif
}

}  // namespace facedir
