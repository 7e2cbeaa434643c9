#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "system/signals.hpp"

// Results go to stdout; progress and diagnostics to stderr.

namespace facedir {

// Writes to stdout and, with `at_once`, flushes. Throws if that fails, as when a pipe has closed,
// or if its reader takes nothing for a second after a request to stop.
void print(std::string_view text, bool at_once = true);

// Whether stdout is a pipe that still holds what was last written. Like `require_reader`, it throws
// if the pipe has closed, so that this is noticed even while there is nothing to write.
bool has_unread_output();
void require_reader();

// A line on stderr, above the progress bar if there is one. URLs lose their passwords.
void say(const std::string& line);

// A bar on stderr, if that is a terminal and the job takes long enough to need one.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  static bool is_shown();

  // A `total` of 0 is unknown. Any thread may call it.
  void show(std::size_t done, std::size_t total, std::string_view detail);

 private:
  std::chrono::steady_clock::time_point last_drawn_ = std::chrono::steady_clock::now();
};

}  // namespace facedir
