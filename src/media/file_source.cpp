#include "media/file_source.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "media/video_files.hpp"

namespace facedir {
namespace {

class FileSource : public Source {
 public:
  FileSource(const std::string& name, Path file, std::unique_ptr<Capture> capture,
             const SourceOptions& options)
      : Source(name, capture->info()),
        file_(std::move(file)),
        capture_(std::move(capture)),
        options_(options) {}

  State read(Frame& frame) override {
    using Kind = Capture::Step::Kind;
    while (true) {
      const Capture::Step step = naming_failure([&] { return capture_->advance(); });
      if (step.kind == Kind::end) break;
      if (step.kind == Kind::damage) {
        if (is_new_damage()) return State::damaged;
        continue;
      }
      last_ = step;
      if (frames_++ % options_.every != 0) continue;
      naming_failure([&] { capture_->retrieve(frame, options_.colour); });
      frame.moment = {frames_ - 1, step.time};
      if (options_.paced) wait_for(step.time);
      return State::frame;
    }
    if (is_cut_off_video(file_)) throw Error("{} is cut off after {} frames", name(), frames_);
    return State::ended;
  }

  double elapsed() const override { return last_.time + last_.duration; }
  Path file() const override { return file_; }

 private:
  using Seconds = std::chrono::duration<double>;

  template <typename Work>
  std::invoke_result_t<Work> naming_failure(const Work& work) const try {
    return work();
  } catch (const Error& failure) {
    throw Error("cannot read {} after {} frames: {}", name(), frames_, failure.what());
  }

  // One fault upsets the decoder for several frames.
  bool is_new_damage() {
    constexpr int kOneSpot = 25;  // frames
    const std::optional<std::int64_t> before = std::exchange(last_damage_, frames_);
    return !before || frames_ - *before > kOneSpot;
  }

  // After a delay it plays on from where it is, and a long gap in the file is cut short.
  void wait_for(double time) {
    const Seconds now = std::chrono::steady_clock::now().time_since_epoch();
    due_ = std::max(due_ + Seconds(std::min(time - std::exchange(shown_time_, time), 1.0)), now);
    std::this_thread::sleep_for(due_ - now);
  }

  Path file_;
  std::unique_ptr<Capture> capture_;
  SourceOptions options_;
  std::int64_t frames_ = 0;
  Capture::Step last_;
  std::optional<std::int64_t> last_damage_;
  double shown_time_ = 0;
  Seconds due_{};
};

}  // namespace

std::unique_ptr<Source> make_file_source(const std::string& name, const Path& file,
                                         std::unique_ptr<Capture> capture,
                                         const SourceOptions& options) {
  return std::make_unique<FileSource>(name, file, std::move(capture), options);
}

}  // namespace facedir
