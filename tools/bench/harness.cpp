#include "harness.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/error.hpp"

namespace facedir::bench {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void run_process(Words command, int expected) {
  std::vector<char*> pointers;
  for (std::string& word : command) {
    if (word == "facedir") word = FACEDIR_BUILD "/facedir";
    pointers.push_back(word.data());
  }
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {1, 2}) {
    const Path file = work_folder() / std::to_string(stream);
    posix_spawn_file_actions_addopen(&files, stream, file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
  }
  pid_t id = 0;
  int status = -1;
  if (posix_spawnp(&id, pointers[0], &files, nullptr, pointers.data(), environ) == 0)
    waitpid(id, &status, 0);
  posix_spawn_file_actions_destroy(&files);
  if (!WIFEXITED(status) || WEXITSTATUS(status) != expected) {
    throw Error("{} failed: {}", command[0], read_file(work_folder() / "2", 64));
  }
}

}  // namespace

double time_of(int rounds, const std::function<void()>& work) {
  std::vector<double> times(rounds);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return median(times);
}

std::string output_of(Words command, int status) {
  run_process(std::move(command), status);
  return read_file(work_folder() / "1", 1024);
}

double process_time(int rounds, const Words& command, int status) {
  return time_of(rounds, [&] { run_process(command, status); });
}

// Through GNU time, since a child's own figure would start from this large process's.
double peak_megabytes(Words command, int status) {
  const Path file = work_folder() / "memory";
  command.insert(command.begin(), {"time", "-q", "-f", "%M", "-o", file});
  run_process(command, status);
  return std::stod(read_file(file, 1)) / 1024;
}

void compare_processes(const std::string& what, int rounds, const Words& ours,
                       const std::string& peer_name, const Words& peer) {
  std::vector<double> our_times;
  std::vector<double> peer_times;
  for (int round = 0; round < rounds; ++round) {
    our_times.push_back(process_time(1, ours));
    if (!peer.empty()) peer_times.push_back(process_time(1, peer));
  }
  print_comparison(what, median(our_times), peer_name,
                   peer.empty() ? Seconds() : median(peer_times));
}

std::string shown(double seconds) {
  if (seconds < 1e-3) return fmt::format("{:.3g} µs", seconds * 1e6);
  return seconds < 1 ? fmt::format("{:.3g} ms", seconds * 1e3) : fmt::format("{:.3g} s", seconds);
}

void print_heading(const std::string& title) {
  fmt::print(
      "\n### {}\n\n| | facedir | peer | peer's time | ratio |\n| --- | --- | --- | --- | --- |\n",
      title);
}

void print_comparison(const std::string& what, double ours, const std::string& peer_name,
                      Seconds peer) {
  fmt::print("| {} | {} | {} | {} | {} |\n", what, shown(ours), peer_name,
             peer ? shown(*peer) : "skipped", peer ? fmt::format("{:.3g}x", *peer / ours) : "");
  std::fflush(stdout);
}

void print_figure(const std::string& what, const std::string& ours) {
  fmt::print("| {} | {} | | | |\n", what, ours);
  std::fflush(stdout);
}

}  // namespace facedir::bench
