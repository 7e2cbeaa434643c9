#include "system/ordered_work.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <utility>
#include <vector>

#include "system/parallel.hpp"

namespace facedir {
namespace {

class OrderedWork {
 public:
  explicit OrderedWork(const std::function<std::optional<Job>()>& next) : next_(next) {}

  void work(int thread) try {
    while (const auto taken = take()) {
      const auto& [job, slot] = *taken;
      job(thread, [&, own = slot](Delivery delivery) { deliver(*own, std::move(delivery)); });
      finish(*slot);
    }
  } catch (...) {
    const std::lock_guard lock(mutex_);
    record_failure();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr std::size_t kMostJobsAhead = 1024;
  static constexpr std::size_t kMostHeld = 120'000;  // deliveries: an hour of video

  struct Slot {
    std::vector<Delivery> held;
    bool is_done = false;
  };

  std::optional<std::pair<Job, Slot*>> take() {
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] { return failure_ || slots_.size() < kMostJobsAhead; });
    std::optional<Job> job = failure_ ? std::nullopt : next_();
    if (!job) return std::nullopt;
    return std::pair(std::move(*job), &slots_.emplace_back());
  }

  void deliver(Slot& slot, Delivery delivery) {
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] { return failure_ || &slot == &slots_.front() || held_ < kMostHeld; });
    if (failure_) throw std::runtime_error("the work has failed");  // ends the job
    slot.held.push_back(std::move(delivery));
    ++held_;
    flush();
  }

  void finish(Slot& slot) {
    const std::lock_guard lock(mutex_);
    slot.is_done = true;
    if (!failure_) flush();
  }

  // A delivery's failure is not that of the job which happens to run it, so it is kept here.
  void flush() try {
    for (; !slots_.empty(); slots_.pop_front()) {
      held_ -= slots_.front().held.size();
      for (const Delivery& delivery : std::exchange(slots_.front().held, {})) delivery();
      if (!slots_.front().is_done) break;
    }
    progress_.notify_all();
  } catch (...) {
    record_failure();
  }

  void record_failure() {
    if (!failure_) failure_ = std::current_exception();
    progress_.notify_all();
  }

  const std::function<std::optional<Job>()>& next_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::deque<Slot> slots_;  // of the jobs that are not yet delivered, oldest first
  std::size_t held_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void run_in_order(int threads, const std::function<std::optional<Job>()>& next) {
  OrderedWork work(next);
  parallel_for(threads, threads, [&](std::size_t /*index*/, int thread) { work.work(thread); });
  work.rethrow_failure();
}

}  // namespace facedir
