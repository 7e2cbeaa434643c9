#include "cli/console.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "base/error.hpp"
#include "system/files.hpp"

namespace facedir {
namespace {

std::atomic<bool> was_interrupted = false;
std::mutex terminal_mutex;
bool bar_is_up = false;

void erase_bar() {
  if (std::exchange(bar_is_up, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace

void print(std::string_view text, bool at_once) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  const std::lock_guard lock(terminal_mutex);
  if (is_terminal) erase_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
      (at_once && std::fflush(stdout) != 0)) {
    throw Error("cannot write the results: {}", std::generic_category().message(errno));
  }
}

void require_reader() {
  pollfd output{STDOUT_FILENO, 0, 0};
  if (poll(&output, 1, 0) > 0) throw Error("cannot write the results: their reader has gone");
}

bool has_unread_output() {
  require_reader();
  struct stat status {};
  int unread = 0;
  return fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) &&
         ioctl(STDOUT_FILENO, FIONREAD, &unread) == 0 && unread > 0;
}

void say(const std::string& line) {
  const std::lock_guard lock(terminal_mutex);
  erase_bar();
  std::fputs((printable(line) + '\n').c_str(), stderr);
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { was_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    const bool is_nohup = signal == SIGHUP && before.sa_handler == SIG_IGN;
    if (!is_nohup) sigaction(signal, &action, nullptr);
  }
}

bool stop_requested() { return was_interrupted; }

ProgressBar::~ProgressBar() {
  const std::lock_guard lock(terminal_mutex);
  erase_bar();
}

bool ProgressBar::is_shown() {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  return is_terminal;
}

void ProgressBar::show(std::size_t done, std::size_t total, std::string_view detail) {
  if (!is_shown()) return;
  const std::lock_guard lock(terminal_mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now - last_drawn_ < std::chrono::milliseconds(50)) return;
  last_drawn_ = now;
  constexpr std::size_t kWidth = 24;
  std::string line = fmt::format("{} {}", done, detail);
  if (total > 0) {
    const std::string filled(std::min(done, total) * kWidth / total, '#');
    line = fmt::format("[{:.<{}}] {}/{} {}", filled, kWidth, done, total, detail);
  }
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  if (window.ws_col > 1)
    line = line.substr(0, window.ws_col - 1);  // a wrapped line cannot be erased
  std::fputs(("\r\033[K" + line).c_str(), stderr);
  bar_is_up = true;
}

}  // namespace facedir
