#include "cli/video_reading.hpp"

#include "cli/command.hpp"
#include "cli/update_spool.hpp"
#include "media/opencv_bridge.hpp"
#include "system/signals.hpp"

namespace facedir {
namespace {

void follow(Source& source, const Recogniser& recogniser, const VideoOptions& options,
            const VideoListener& listener) {
  VideoPipeline pipeline(recogniser, options);
  const auto error = failure_of([&] {
    for (Frame frame; !stop_requested();) {
      const Source::State state = source.read(frame);
      if (state == Source::State::ended) return;
      if (state == Source::State::stalled) listener.on_stall();
      if (state == Source::State::damaged) listener.on_damage();
      if (state != Source::State::frame) continue;
      const VideoUpdate& update = pipeline.update(view_of(frame), frame.moment.time);
      listener.on_frame(frame, whole(frame.pixels), update);
      listener.on_events(update.events);
    }
  });
  listener.on_events(pipeline.update_without_frame(source.elapsed()).events);
  if (error) throw Error("{}", *error);
}

}  // namespace

void read_video(Source& source, const Recogniser& recogniser, const VideoReading& how,
                const VideoListener& listener) {
  if (!how.review.is_needed()) return follow(source, recogniser, how.video, listener);
  if (how.source.colour && source.file().empty()) {
    throw Error("{} cannot be read twice, as --annotate needs with --people or --centre auto",
                source.name());
  }
  VideoReview review(recogniser, how.video.events, how.review);
  UpdateSpool spool;
  VideoListener surveyor = listener;
  surveyor.on_events = [](const std::vector<Event>& /*before the review*/) {};
  surveyor.on_frame = [&](const Frame& frame, Box bounds, const VideoUpdate& update) {
    review.survey(update, bounds);
    spool.write({frame.moment, bounds, update});
  };
  VideoOptions first = how.video;
  first.tracker.flow = !std::exchange(first.events.gestures, {}).empty();
  const auto error = failure_of([&] { follow(source, recogniser, first, surveyor); });

  review.settle();
  spool.rewind();
  const std::unique_ptr<Source> again =
      how.source.colour ? open_source("file://" + source.file().string(), how.source) : nullptr;
  Frame frame;
  while (std::optional<SpooledUpdate> entry = spool.read()) {
    while (again && again->read(frame) == Source::State::damaged) continue;
    frame.moment = entry->moment;
    review.revise(entry->update);
    listener.on_frame(frame, entry->frame, entry->update);
    listener.on_events(entry->update.events);
  }
  VideoUpdate last{.seconds = source.elapsed()};
  review.revise(last);
  listener.on_events(last.events);
  if (error) throw Error("{}", *error);
}

}  // namespace facedir
