#include "system/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace facedir {

int available_threads() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t, int)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  const auto drain = [&](int thread) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index, thread);
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (index < failed_index) failure = std::current_exception();
        failed_index = std::min(index, failed_index);
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (int thread = 1; thread < threads && std::cmp_less(thread, count); ++thread) {
      helpers.emplace_back(drain, thread);
    }
    drain(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace facedir
