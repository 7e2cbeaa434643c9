#include <numeric>
#include <thread>

#include "base/error.hpp"
#include "support/support.hpp"
#include "system/ordered_work.hpp"
#include "system/parallel.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("threads");

TEST_CASE("parallel_for does everything once, and reports the first failure") {
  std::vector<int> counts(1000);
  parallel_for(counts.size(), 4, [&](std::size_t index) { ++counts[index]; });
  CHECK(std::ranges::count(counts, 1) == 1000);
  const auto fail_from_7 = [](std::size_t index) {
    if (index >= 7) throw Error("at {}", index);
  };
  CHECK(error_of([&] { parallel_for(100, 4, fail_from_7); }) == "at 7");
}

// Job n delivers 3n, 3n + 1 and 3n + 2, after a random delay.
void deliver_numbers(int threads, const std::function<void(int)>& receive) {
  int started = 0;
  run_in_order(threads, [&]() -> std::optional<Job> {
    if (started == 300) return std::nullopt;
    return [&, job = started++](int /*thread*/, const Deliver& deliver) {
      std::this_thread::sleep_for(std::chrono::microseconds(Random(job).below(200)));
      for (int part = 0; part < 3; ++part)
        deliver([&, number = 3 * job + part] { receive(number); });
    };
  });
}

TEST_CASE("deliveries keep their order on any number of threads") {
  std::vector<int> expected(900);
  std::iota(expected.begin(), expected.end(), 0);
  for (const int threads : {1, 2, 5}) {
    std::vector<int> received;
    deliver_numbers(threads, [&](int number) { received.push_back(number); });
    CHECK(received == expected);
  }
}

TEST_CASE("nothing is delivered after a failure, which is reported") {
  int last = -1;
  const auto fail_at_100 = [&](int number) {
    last = number;
    if (number == 100) throw Error("closed");
  };
  CHECK(error_of([&] { deliver_numbers(3, fail_at_100); }) == "closed");
  CHECK(last == 100);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
