#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <csignal>

#include "support/loopback.hpp"
#include "support/screen.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("signals");

void signal_twice(const Process& program, int signal) {
  program.signal(signal);
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  program.signal(signal);
}

bool has_draft(const TempFolder& folder) {
  return has(shell(R"(find "$1" -name '.facedir-[0-9]*')", {folder.path()}).out, ".facedir-");
}

TEST_CASE("any signal, sent twice, releases the key and finishes the recording") {
  VirtualScreen screen;
  std::string expected;
  for (const int signal : {SIGHUP, SIGTERM, SIGINT, SIGUSR1, SIGALRM, SIGRTMIN + 2}) {
    CAPTURE(signal);
    const TempFolder folder;
    CameraServer camera(act_out({{"straight", 1}, {"left", 1}}));
    Process program(facedir_command({"webcam", camera.url(), "--no-window", "--keys", "left=Left",
                                     "--key-mode", "hold", "--record", folder / "a.mp4"}),
                    screen.environment());
    wait_until([&] { return lines_of(program.out_so_far()).size() > 10; });
    camera.show(1);
    wait_until([&] { return screen.keys() == expected + "+Left "; });
    signal_twice(program, signal);
    const Finished run = program.wait();
    CHECK(run.status == 0);
    CHECK(screen.keys() == (expected += "+Left -Left "));
    CHECK(classify_video(folder / "a.mp4").rows().size() == lines_of(run.out).size() - 1);
  }
}

TEST_CASE("a closing terminal or a timeout saves the model") {
  for (const int signal : {SIGHUP, SIGTERM}) {
    const TempFolder folder;
    Process training(
        facedir_command({"train", samples_folder(), "--input", "frame", "--trace", "--epochs",
                         "1000000", "--patience", "0", "--output", folder / "m"}));
    wait_until([&] { return has(training.out_so_far(), "Update each weight"); });
    signal_twice(training, signal);
    CHECK(training.wait().status == 0);
    CHECK_HAS(facedir({"inspect", folder / "m"}).out, "stopped by interrupted");
  }
}

// A named pipe that stays open, holding `bytes`.
class HeldPipe {
 public:
  HeldPipe(const std::string& path, const std::string& bytes) {
    REQUIRE(mkfifo(path.c_str(), 0600) == 0);
    descriptor_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
    REQUIRE(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes));
  }
  HeldPipe(const HeldPipe&) = delete;
  HeldPipe& operator=(const HeldPipe&) = delete;
  ~HeldPipe() { close(descriptor_); }

  // From now on one write fills it.
  void shrink() const { REQUIRE(fcntl(descriptor_, F_SETPIPE_SZ, PIPE_BUF) > 0); }

  bool is_full() const {
    pollfd pipe{descriptor_, POLLOUT, 0};
    return poll(&pipe, 1, 0) == 0;
  }

 private:
  int descriptor_ = -1;
};

std::string stream_bytes(const TempFolder& folder) {
  return contents(remade(write_clip(folder / "clip.mp4", act_out({{"left", 30}})), "-c copy",
                         folder / "clip.ts"));
}

TEST_CASE("a silent pipe does not outlast a signal, and what came through it is kept") {
  const TempFolder folder;
  const std::string bytes = stream_bytes(folder);
  for (const std::string command : {"classify", "webcam"}) {
    const HeldPipe pipe(folder / command, bytes);
    const std::string output = folder / (command + ".mp4");
    Process program(facedir_command(
        {command, folder / command, command == "webcam" ? "--record" : "--annotate", output}));
    wait_until([&] { return has(program.out_so_far(), "frame 20 "); });
    signal_twice(program, SIGTERM);
    CHECK(program.wait().status == (command == "webcam" ? 0 : 1));
    CHECK(classify_video(output).rows().size() > 20);
  }
}

TEST_CASE("a reader that is stuck does not outlast a signal") {
  const TempFolder folder;
  const HeldPipe pipe(folder / "out", "");
  // The first batch of rows takes two writes, so a full pipe means that the second is waiting.
  pipe.shrink();
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"left", 500}}));
  Process program(shell_command(
      R"(exec facedir webcam "$1" --model classic --format jsonl --record "$2" > "$3")",
      {clip, folder / "a.mp4", folder / "out"}));
  wait_until([&] { return pipe.is_full(); });
  program.signal(SIGTERM);
  CHECK_HAS(program.wait().err, "reader is stuck");
  CHECK(classify_video(folder / "a.mp4", {"--model", "classic"}).status == 0);
}

TEST_CASE("only a second Ctrl-C, a second or more later, aborts") {
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGTERM, SIG_DFL);
    catch_interrupts();
    for (const int signal : {SIGINT, SIGINT, SIGTERM}) std::raise(signal);
    std::this_thread::sleep_for(std::chrono::milliseconds(1050));
    std::raise(SIGTERM);
    if (stop_requested()) std::raise(SIGSTOP);  // shows that it got this far
    std::raise(SIGINT);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, WUNTRACED);
  REQUIRE(WIFSTOPPED(status));
  kill(child, SIGCONT);
  waitpid(child, &status, 0);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
}

TEST_CASE("kill -9 in the middle of each kind of write leaves the earlier file whole") {
  const TempFolder in;
  const std::string clip = write_clip(in / "clip.mp4", act_out({{"left", 8}}));
  for (const Words& words : std::vector<Words>{
           {"train", samples_folder(), "--recipe", "book", "--epochs", "2", "--output", "m"},
           {"inspect", "classic", "--history", "h.csv"},
           {"inspect", "classic", "--weights", "w.png"},
           {"export", "classic", "--onnx", "m.onnx"},
           {"eval", samples_folder(), "--model", "classic", "--report", "."},
           {"classify", sample_path("up"), "--annotate", "."},
           {"classify", clip, "--annotate", "."},
           {"webcam", clip, "--record", "a.mp4"},
           {"collect", ".", "--source", clip, "--classes", "a", "--pause", "0", "--seconds",
            "0.2"}}) {
    CAPTURE(words[0]);
    const TempFolder folder;
    Words arguments{folder.path(), ""};
    arguments.insert(arguments.end(), words.begin(), words.end());
    const std::string run = R"(cd "$1" && LD_PRELOAD=$2 exec facedir "${@:3}")";
    const auto sums = [&] {
      return shell(R"(cd "$1" && find . -type f ! -name '.*' | sort | xargs md5sum)",
                   {folder.path()})
          .out;
    };
    REQUIRE(shell(run, arguments).status == 0);
    const std::string before = sums();
    CHECK(!has_draft(folder));
    arguments[1] = FACEDIR_BUILD "/tests/libkill_on_write.so";
    CHECK(shell(run, arguments).status == -SIGKILL);
    CHECK(has_draft(folder));
    CHECK(sums() == before);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
