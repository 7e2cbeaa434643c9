#include "media/live_source.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <opencv2/core.hpp>
#include <optional>
#include <thread>
#include <utility>

#include "base/error.hpp"

namespace facedir {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kStall(400);

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Every good frame of a camera or a live stream, with its time of arrival.
class ArrivingFrames : public Source {
 public:
  ArrivingFrames(const std::string& name, std::string what, std::unique_ptr<Capture> capture,
                 const SourceOptions& options, std::function<std::unique_ptr<Capture>()> reopen)
      : Source(name, capture->info()),
        what_(std::move(what)),
        capture_(std::move(capture)),
        options_(options),
        reopen_(std::move(reopen)) {}

  State read(Frame& frame) override {
    if (!capture_) return reconnect();
    constexpr double kPatience = 10;  // seconds of nothing but bad frames
    for (Clock::time_point last_good = Clock::now(); seconds_since(last_good) < kPatience;) {
      const Capture::Step::Kind kind = advance();
      if (kind == Capture::Step::Kind::end) break;
      if (kind == Capture::Step::Kind::damage) continue;
      const std::int64_t index = frames_++;
      if (index % options_.every != 0) {
        last_good = Clock::now();
      } else if (retrieve(frame)) {
        frame.moment = {index, elapsed()};
        if (!start_) start_ = Clock::now();
        return State::frame;
      }
    }
    if (start_ && options_.reconnect && reopen_) {
      capture_.reset();  // while it is open, a camera that is plugged in again gets another number
      return State::stalled;
    }
    throw Error("{} {}", what_,
                start_ ? "has stopped: it was unplugged, closed or cut off"
                       : "gives no frames: another program may be using it");
  }

  double elapsed() const override { return start_ ? seconds_since(*start_) : 0; }

 private:
  State reconnect() try {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    capture_ = reopen_();
    return State::stalled;
  } catch (const std::exception&) {
    return State::stalled;
  }

  Capture::Step::Kind advance() try { return capture_->advance().kind; } catch (const Error&) {
    return Capture::Step::Kind::end;
  } catch (const cv::Exception&) {
    return Capture::Step::Kind::damage;
  }

  bool retrieve(Frame& frame) try {
    capture_->retrieve(frame, options_.colour);
    return !frame.pixels.empty();
  } catch (const std::exception&) {
    return false;
  }

  std::string what_;
  std::unique_ptr<Capture> capture_;
  SourceOptions options_;
  std::function<std::unique_ptr<Capture>()> reopen_;
  std::int64_t frames_ = 0;
  std::optional<Clock::time_point> start_;
};

// Shared with the thread, which may outlive the source while it waits on a silent stream.
struct Mailbox {
  struct Letter {
    Source::State state = Source::State::ended;
    Frame frame;
    double elapsed = 0;
    Clock::time_point sent;
  };

  std::mutex mutex;
  std::condition_variable changed;
  std::optional<Letter> letter;
  std::exception_ptr failure;
  bool is_wanted = true;
  bool has_ended = false;
};

void deliver_frames(Source& source, Mailbox& mailbox) try {
  while (true) {
    Mailbox::Letter letter;
    letter.state = source.read(letter.frame);
    if (letter.state == Source::State::ended) return;
    letter.elapsed = source.elapsed();
    letter.sent = Clock::now();
    std::unique_lock lock(mailbox.mutex);
    mailbox.changed.wait(
        lock, [&] { return source.info().is_live || !mailbox.letter || !mailbox.is_wanted; });
    if (!mailbox.is_wanted) return;
    if (letter.state == Source::State::stalled)
      continue;  // silence says as much, and loses no frame
    mailbox.letter = std::move(letter);
    mailbox.changed.notify_all();
  }
} catch (const std::exception&) {
  const std::lock_guard lock(mailbox.mutex);
  mailbox.failure = std::current_exception();
}

class ThreadedSource : public Source {
 public:
  explicit ThreadedSource(std::unique_ptr<Source> source)
      : Source(source->name(), source->info()),
        thread_([mailbox = mailbox_, source = std::move(source)]() mutable {
          deliver_frames(*source, *mailbox);
          source.reset();
          const std::lock_guard lock(mailbox->mutex);
          mailbox->has_ended = true;
          mailbox->changed.notify_all();
        }) {}
  ThreadedSource(const ThreadedSource&) = delete;
  ThreadedSource& operator=(const ThreadedSource&) = delete;

  ~ThreadedSource() override {
    std::unique_lock lock(mailbox_->mutex);
    mailbox_->is_wanted = false;
    mailbox_->changed.notify_all();
    const bool has_ended =
        mailbox_->changed.wait_for(lock, kStall, [&] { return mailbox_->has_ended; });
    lock.unlock();
    has_ended ? thread_.join() : thread_.detach();
  }

  State read(Frame& frame) override {
    std::unique_lock lock(mailbox_->mutex);
    mailbox_->changed.wait_for(lock, kStall,
                               [&] { return mailbox_->letter || mailbox_->has_ended; });
    if (auto letter = std::exchange(mailbox_->letter, std::nullopt)) {
      mailbox_->changed.notify_all();
      if (letter->state == State::frame) frame = std::move(letter->frame);
      elapsed_ = letter->elapsed;
      last_sent_ = letter->sent;
      return letter->state;
    }
    if (!mailbox_->has_ended) return State::stalled;
    if (mailbox_->failure && !stop_requested()) std::rethrow_exception(mailbox_->failure);
    return State::ended;
  }

  double elapsed() const override {
    return elapsed_ + (info().is_live && last_sent_ ? seconds_since(*last_sent_) : 0);
  }

 private:
  double elapsed_ = 0;
  std::optional<Clock::time_point> last_sent_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Source> make_live_source(const std::string& name, const std::string& what,
                                         std::unique_ptr<Capture> capture,
                                         const SourceOptions& options,
                                         std::function<std::unique_ptr<Capture>()> reopen) {
  return with_stalls(
      std::make_unique<ArrivingFrames>(name, what, std::move(capture), options, std::move(reopen)));
}

std::unique_ptr<Source> with_stalls(std::unique_ptr<Source> source) {
  return std::make_unique<ThreadedSource>(std::move(source));
}

}  // namespace facedir
