#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace facedir {

// Lends objects that serve one thread at a time, and makes another when all are out.
template <typename Item>
class Pool {
 public:
  explicit Pool(std::function<std::unique_ptr<Item>()> make) : make_(std::move(make)) {}

  // The item goes back when the pointer dies.
  auto borrow() {
    const auto give_back = [this](Item* item) {
      const std::lock_guard lock(mutex_);
      idle_.emplace_back(item);
    };
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) idle_.push_back(make_());
    std::unique_ptr<Item, decltype(give_back)> loan(idle_.back().release(), give_back);
    idle_.pop_back();
    return loan;
  }

 private:
  std::function<std::unique_ptr<Item>()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Item>> idle_;
};

}  // namespace facedir
