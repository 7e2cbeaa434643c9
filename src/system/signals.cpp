#include "system/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace facedir {
namespace {

std::atomic<bool> was_interrupted = false;
std::atomic<std::int64_t> first_ctrl_c = -1;  // milliseconds

bool is_deliberate_repeat() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = std::int64_t{time.tv_sec} * 1000 + time.tv_nsec / 1'000'000;
  std::int64_t first = -1;
  return !first_ctrl_c.compare_exchange_strong(first, now) && now - first >= 1000;
}

// Raised by this program's own mistake, after which it cannot go on.
bool is_crash(const siginfo_t& cause) {
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP}) {
    if (cause.si_signo == signal) return cause.si_code > 0 || cause.si_pid == getpid();
  }
  return false;
}

void on_signal(int signal, siginfo_t* cause, void* /*context*/) {
  was_interrupted = true;
  if (is_crash(*cause) || (signal == SIGINT && is_deliberate_repeat())) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

bool ends_program(int signal) {
  for (const int other : {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH}) {
    if (signal == other) return false;
  }
  return true;
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (int signal = 1; signal <= SIGRTMAX; ++signal) {
    struct sigaction before {};
    if (!ends_program(signal) || sigaction(signal, nullptr, &before) != 0) continue;
    // What nohup ignores or a profiler handles stays so. A script's background job starts with the
    // keyboard's two ignored, yet can be sent them.
    if (before.sa_handler == SIG_DFL || signal == SIGINT || signal == SIGQUIT) {
      sigaction(signal, &action, nullptr);
    }
  }
}

bool stop_requested() { return was_interrupted; }

}  // namespace facedir
