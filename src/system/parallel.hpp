#pragma once

#include <cstddef>
#include <functional>

namespace facedir {

// The cores that this process may run on.
int available_threads();

// Calls `work(index, thread)` for each index below `count`, starting them in order, on up to
// `threads` threads. After a failure nothing more is started, and the lowest index's exception is
// rethrown.
void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t index, int thread)>& work);

inline void parallel_for(std::size_t count, int threads,
                         const std::function<void(std::size_t index)>& work) {
  parallel_for(count, threads, [&](std::size_t index, int /*thread*/) { work(index); });
}

}  // namespace facedir
