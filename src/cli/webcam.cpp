#include "cli/calibration_options.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/event_options.hpp"
#include "cli/model_options.hpp"
#include "cli/profiles.hpp"
#include "cli/steering.hpp"
#include "data/output_kinds.hpp"
#include "desktop/chimes.hpp"
#include "desktop/indicator.hpp"
#include "desktop/preview.hpp"
#include "media/opencv_bridge.hpp"
#include "report/annotated_video.hpp"
#include "report/rows.hpp"
#include "report/time_log.hpp"

namespace facedir {
namespace {

class Webcam : public Command {
 public:
  void declare(Options& options) override {
    model_.declare(options);
    options.value("format", "F", format_, "rows as (default: text, or none beside a window)");
    camera_.declare(options);
    options.value("every", "N", every_, "use every nth frame", {1});
    options.value("record", "FILE.mp4", record_, "save the video with boxes and arrows");
    events_.declare(options);
    steering_.declare(options);
    calibration_.declare(options);
    profiles_.declare(options);
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    prepare(profiles_.load(arguments));
    print(events_.prints_events ? writer_->event_header() : writer_->header());
    Source::State state{};
    const std::optional<std::string> error = failure_of([&] {
      for (Frame frame; !stop_requested() && state != Source::State::ended;) {
        state = source_->read(frame);
        if (state == Source::State::frame && !process(frame)) break;
        if (state == Source::State::stalled && !wait_out_stall(frame)) break;
        if (state == Source::State::damaged) report_damage();
      }
      if (pipeline_->is_calibrating()) throw Error("stopped before the calibration was complete");
    });
    // Keys and files first: nobody may be left to print for.
    steering_.stop();
    const VideoUpdate& last = pipeline_->update_without_frame(source_->elapsed());
    if (video_) video_->finish(state == Source::State::ended);
    print_events(last);
    if (error && prints_rows()) print(writer_->rows({source_->name(), {}, {}, *error}));
    print("");
    log_.finish(source_->elapsed());
    for (const std::string& line : time_table(source_->name(), log_, recogniser_->model().classes))
      say(line);
    if (unprinted_ > 0) {
      say(fmt::format("left out {} frames that the reader had no time for", unprinted_));
    }
    if (error) throw Error("{}", *error);
    return is_damaged_ ? ExitStatus::failed : ExitStatus::done;
  }

 private:
  void prepare(const std::string& name) {
    if (!record_.empty() && lower_extension(record_) != ".mp4") {
      throw UsageError("--record needs a name that ends in .mp4");
    }
    require_apart(record_, name == "-" ? "/dev/stdin" : name);
    require_replaceable(record_, OutputKind::video);
    recogniser_ = model_.load();
    const Model& model = recogniser_->model();
    if (events_.prints_gestures && !events_.prints_events && !steering_.is_wanted())
      say("--gestures shows only with --events");
    writer_.emplace(format_.value_or(Format::text), model_.model, model.classes);
    pipeline_.emplace(
        *recogniser_,
        steering_.prepare(
            model, {{!events_.is_unsmoothed, calibration_.load(name, model)}, events_.events}));
    if (calibration_.wants_prompts()) {
      calibration_.require_savable();
      pipeline_->start_calibration();
    }
    steering_.start(*pipeline_);
    profiles_.save(name);
    if (camera_.wants_window()) open_window(name);
    source_ = camera_.open(name, {.every = every_,
                                  .paced = preview_ || steering_.is_wanted(),
                                  .colour = preview_ || !record_.empty(),
                                  .reconnect = steering_.is_wanted()});
    catch_interrupts();  // until here there was nothing to finish
    if (!record_.empty()) video_.emplace(record_, *source_, every_);
  }

  // The dashboard would take the focus, and with it the keys.
  void open_window(const std::string& name) {
    if (steering_.works_desktop()) {
      indicator_.emplace(steering_.options(), recogniser_->model().limits);
    } else {
      const bool has_angles = recogniser_->model().kind == ModelKind::pose;
      preview_.emplace(*recogniser_, model_.model, kind_of_source(name) == SourceKind::camera,
                       has_angles ? "[r] recentre    [c] calibrate" : "");
    }
  }

  bool prints_rows() const {
    return !events_.prints_events && (format_ || !(preview_ || indicator_));
  }

  // Returns whether to go on.
  bool process(const Frame& frame) {
    const double time = frame.moment.time;
    const ImageView picture = view_of(frame);
    const VideoUpdate& update = pipeline_->update(picture, time);
    steering_.update(update, picture.bounds());
    print_events(update);
    announce(update);
    last_frame_time_ = time;
    const Result result{source_->name(), frame.moment, update.faces};
    log_.add(result.faces, time);
    if (prints_rows()) print_rows(result);
    if (video_) video_->add(frame, result.faces);
    if (indicator_) indicator_->show(update, steering_.status(), true);
    if (!preview_) {
      if (!source_->info().is_live) bar_.show(frame.moment.frame, source_->info().frames, "frames");
      return !steering_.status().wants_quit;
    }
    preview_->set_prompt(update.prompt);
    return update.is_repeat || show(frame, update);
  }

  // In words, and in sounds for a user who is looking away.
  void announce(const VideoUpdate& update) {
    using enum Chimes::Cue;
    if (std::exchange(is_reconnecting_, false)) say(source_->name() + " is back");
    if (update.prompt && update.prompt->is_new) {
      say(update.prompt->text);
      if (update.prompt->arrow) chimes_.play(update.prompt->is_holding ? hold : move);
    }
    if (update.learned) chimes_.play(calibration_.save(*update.learned) ? rising : falling);
    const bool is_paused = steering_.status().is_paused;
    if (std::exchange(is_paused_, is_paused) != is_paused) {
      say(is_paused ? "paused" : "resumed");
      chimes_.play(is_paused ? falling : rising);
    }
  }

  // Rows queued in a pipe would reach a slow reader ever later, so a live source skips them.
  void print_rows(const Result& result) {
    const bool is_live = source_->info().is_live;
    if (is_live && has_unread_output()) {
      ++unprinted_;
    } else {
      print(writer_->rows(result), source_->file().empty() || preview_ || steering_.is_wanted());
    }
  }

  void print_events(const VideoUpdate& update) {
    if (!events_.prints_events) return;
    for (const Event& event : update.events) {
      if (events_.is_printed(event)) print(writer_->row(event));
    }
    require_reader();
  }

  void report_damage() {
    is_damaged_ = true;
    say("facedir: " + source_->damage_message());
    if (prints_rows()) print(writer_->rows({source_->name(), {}, {}, source_->damage_message()}));
  }

  bool wait_out_stall(const Frame& last) {
    const VideoUpdate& update = pipeline_->update_without_frame(source_->elapsed());
    steering_.update(update, {});
    print_events(update);
    log_.add({}, source_->elapsed());
    if (steering_.is_wanted() && source_->info().is_live &&
        source_->elapsed() > last_frame_time_ + 1 && !std::exchange(is_reconnecting_, true)) {
      say(fmt::format("no frames from {}; waiting for it to come back", source_->name()));
    }
    if (indicator_) indicator_->show(update, steering_.status(), false);
    if (!preview_) return true;
    preview_->set_prompt(Prompts::Step{.text = "waiting for frames"});
    return show(last, update);
  }

  bool show(const Frame& frame, const VideoUpdate& update) {
    const std::vector<Detection>& faces = update.steady_faces;
    const Detection* subject = update.user_id || faces.empty() ? update.user() : faces.data();
    const Preview::Request request = preview_->show(frame.colour, faces, subject);
    if (request == Preview::Request::recentre) pipeline_->recentre();
    if (request == Preview::Request::calibrate && subject != nullptr && subject->angles) {
      pipeline_->start_calibration();
    }
    return request != Preview::Request::quit;
  }

  ModelOptions model_;
  CameraOptions camera_;
  std::optional<Format> format_;
  int every_ = 1;
  Path record_;
  EventChoices events_;
  CalibrationOptions calibration_;
  Profiles profiles_;

  std::unique_ptr<Recogniser> recogniser_;
  std::unique_ptr<Source> source_;
  std::optional<VideoPipeline> pipeline_;
  std::optional<RowWriter> writer_;
  EpisodeLog log_;
  std::optional<AnnotatedVideo> video_;
  std::optional<Preview> preview_;
  std::optional<Indicator> indicator_;
  Chimes chimes_;
  Steering steering_;
  ProgressBar bar_;
  bool is_damaged_ = false;
  bool is_paused_ = false;
  bool is_reconnecting_ = false;
  double last_frame_time_ = 0;
  std::int64_t unprinted_ = 0;
};

}  // namespace

CommandInfo webcam_command() {
  return {"webcam",
          "[SOURCE]",
          0,
          1,
          "Follow faces live: a window, rows, events, keys, the pointer or opentrack.\n"
          "SOURCE is a camera number (default 0), a device, a video file, a stream URL, a named\n"
          "pipe, or - for a video on stdin.\n"
          "Nothing is stored or sent unless an option asks for it.",
          "facedir webcam --calibrate --keys left=Left,right=Right,up=space\n"
          "facedir webcam --pointer --keys nod=click,down=scroll,up=scroll --save-profile desk\n"
          "facedir webcam --profile desk",
          make_command<Webcam>};
}

}  // namespace facedir
