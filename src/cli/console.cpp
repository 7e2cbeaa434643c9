#include "cli/console.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "system/files.hpp"

namespace facedir {
namespace {

std::mutex terminal_mutex;
bool bar_is_up = false;
std::string unwritten;

void erase_bar() {
  if (std::exchange(bar_is_up, false)) std::fputs("\r\033[K", stderr);
}

// Never blocks in a write, where a reader that has stopped would keep keys down and files open.
void write_out(std::string_view text) {
  for (int idle_tenths = 0; !text.empty();) {
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    if (poll(&output, 1, 100) <= 0) {
      if (stop_requested() && ++idle_tenths > 10)
        throw Error("cannot write the results: their reader is stuck");
      continue;
    }
    const ssize_t written =
        write(STDOUT_FILENO, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
    if (written < 0 && errno != EINTR && errno != EAGAIN) {
      throw Error("cannot write the results: {}", std::generic_category().message(errno));
    }
    text.remove_prefix(std::max<ssize_t>(written, 0));
    idle_tenths = 0;
  }
}

}  // namespace

void print(std::string_view text, bool at_once) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  const std::lock_guard lock(terminal_mutex);
  if (is_terminal) erase_bar();
  unwritten += text;
  if (at_once || is_terminal || unwritten.size() >= PIPE_BUF)
    write_out(std::exchange(unwritten, ""));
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
  std::fputs((printable(without_passwords(line)) + '\n').c_str(), stderr);
}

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
