#include "media/live_source.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "base/error.hpp"

namespace facedir {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kStall(400);

// Shared with the thread, which may outlive the source while it waits on a silent stream.
struct Mailbox {
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<Frame> newest;
  std::optional<Clock::time_point> start;
  bool is_wanted = true;
  bool has_ended = false;

  double seconds() const {
    return start ? std::chrono::duration<double>(Clock::now() - *start).count() : 0;
  }
};

void deliver_frames(Capture& capture, int every, Mailbox& mailbox) try {
  for (std::int64_t index = 0; capture.advance(); ++index) {
    Frame frame;
    if (index % every == 0) capture.retrieve(frame.pixels);
    const std::lock_guard lock(mailbox.mutex);
    if (!mailbox.is_wanted) return;
    if (frame.pixels.empty()) continue;
    frame.moment = {index, mailbox.seconds()};
    if (!mailbox.start) mailbox.start = Clock::now();
    mailbox.newest = std::move(frame);
    mailbox.changed.notify_all();
  }
} catch (const std::exception&) {
  return;  // reported like any other loss of the source
}

class LiveSource : public Source {
 public:
  LiveSource(const std::string& name, std::string what, std::unique_ptr<Capture> capture, int every)
      : Source(name, capture->info()),
        what_(std::move(what)),
        thread_([mailbox = mailbox_, capture = std::move(capture), every]() mutable {
          deliver_frames(*capture, every, *mailbox);
          capture.reset();
          const std::lock_guard lock(mailbox->mutex);
          mailbox->has_ended = true;
          mailbox->changed.notify_all();
        }) {}
  LiveSource(const LiveSource&) = delete;
  LiveSource& operator=(const LiveSource&) = delete;

  ~LiveSource() override {
    std::unique_lock lock(mailbox_->mutex);
    mailbox_->is_wanted = false;
    const bool has_ended =
        mailbox_->changed.wait_for(lock, kStall, [&] { return mailbox_->has_ended; });
    lock.unlock();
    has_ended ? thread_.join() : thread_.detach();
  }

  State read(Frame& frame) override {
    std::unique_lock lock(mailbox_->mutex);
    mailbox_->changed.wait_for(lock, kStall,
                               [&] { return mailbox_->newest || mailbox_->has_ended; });
    if (mailbox_->newest) {
      frame = *std::exchange(mailbox_->newest, std::nullopt);
      return State::frame;
    }
    if (!mailbox_->has_ended) return State::stalled;
    throw Error("{} {}", what_,
                mailbox_->start ? "has stopped: it was unplugged, closed or cut off"
                                : "gives no frames: another program may be using it");
  }

  double elapsed() const override {
    const std::lock_guard lock(mailbox_->mutex);
    return mailbox_->seconds();
  }

 private:
  std::string what_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Source> make_live_source(const std::string& name, const std::string& what,
                                         std::unique_ptr<Capture> capture, int every) {
  return std::make_unique<LiveSource>(name, what, std::move(capture), every);
}

}  // namespace facedir
