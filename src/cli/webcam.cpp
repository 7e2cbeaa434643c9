#include "cli/calibration_options.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/model_options.hpp"
#include "cli/steering.hpp"
#include "data/output_kinds.hpp"
#include "desktop/preview.hpp"
#include "media/opencv_bridge.hpp"
#include "report/annotated_video.hpp"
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
    options.flag("no-smoothing", is_unsmoothed_, "give each frame's own angles");
    options.value("record", "FILE.mp4", record_, "save the video with boxes and arrows");
    options.flag("events", prints_events_, "print only entering and leaving a direction");
    options.value("dwell", "SECONDS", events_.dwell, "how long a direction must hold to count",
                  {0, 60});
    options.value("hysteresis", "GAP", events_.hysteresis, "the lead in score that switching takes",
                  {0, 0.95});
    options.value("rest", "CLASS", events_.rest,
                  "the class that fires nothing (default: rest or straight)");
    steering_.declare(options);
    calibration_.declare(options);
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    prepare(arguments.empty() ? "0" : arguments[0]);
    print(prints_events_ ? writer_->event_header() : writer_->header());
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
    const VideoUpdate last = pipeline_->update_without_frame(source_->elapsed());
    steering_.update(last, {});
    if (video_) video_->finish(state == Source::State::ended);
    print_events(last);
    if (error && prints_rows()) print(writer_->rows({source_->name(), {}, {}, *error}));
    print("");
    for (const std::string& line : log_->finish(source_->name(), source_->elapsed())) say(line);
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
    events_.rest = rest_class(model, events_);
    writer_.emplace(format_.value_or(Format::text), model_.model, model.classes);
    log_.emplace(model.classes);
    steering_.prepare(model, events_);
    pipeline_.emplace(*recogniser_,
                      VideoOptions{{!is_unsmoothed_, calibration_.load(name, model)}, events_});
    if (calibration_.wants_prompts()) start_calibration();
    if (camera_.wants_window()) {
      preview_.emplace(*recogniser_, model_.model, kind_of_source(name) == SourceKind::camera,
                       model.kind == ModelKind::pose ? "[r] recentre    [c] calibrate" : "");
    }
    source_ = camera_.open(name, {.every = every_,
                                  .paced = preview_ || steering_.is_wanted(),
                                  .colour = preview_ || !record_.empty()});
    catch_interrupts();  // until here there was nothing to finish
    if (!record_.empty()) video_.emplace(record_, *source_, every_);
  }

  void start_calibration() {
    calibration_.require_savable();
    pipeline_->start_calibration();
  }

  bool prints_rows() const { return !prints_events_ && (format_ || !preview_); }

  // Returns whether to go on.
  bool process(const Frame& frame) {
    const double time = frame.moment.time;
    const VideoUpdate update = pipeline_->update(view_of(frame.pixels), time);
    steering_.update(update, frame.pixels.size());
    print_events(update);
    if (update.prompt && update.prompt->is_new) say(update.prompt->text);
    if (update.has_calibrated) calibration_.save(*pipeline_->calibration());
    const Result result{source_->name(), frame.moment, update.faces};
    log_->add(result.faces, time);
    if (prints_rows()) print_rows(result);
    if (video_) video_->add(frame, result.faces);
    if (!preview_) {
      if (!source_->info().is_live) bar_.show(frame.moment.frame, source_->info().frames, "frames");
      return true;
    }
    preview_->set_prompt(update.prompt);
    return show(frame, update);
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
    if (!prints_events_) return;
    for (const Event& event : update.events) print(writer_->row(event));
    require_reader();
  }

  void report_damage() {
    is_damaged_ = true;
    say("facedir: " + source_->damage_message());
    if (prints_rows()) print(writer_->rows({source_->name(), {}, {}, source_->damage_message()}));
  }

  bool wait_out_stall(const Frame& last) {
    const VideoUpdate update = pipeline_->update_without_frame(source_->elapsed());
    steering_.update(update, {});
    print_events(update);
    log_->add({}, source_->elapsed());
    if (!preview_) return true;
    preview_->set_prompt(Prompts::Step{.text = "waiting for frames"});
    return show(last, update);
  }

  bool show(const Frame& frame, const VideoUpdate& update) {
    const std::string status = steering_.status();
    const double now = source_->elapsed();
    if (!status.empty()) quiet_until_ = now + 0.3;  // for our own key presses to arrive
    preview_->set_status(status);
    const std::vector<Detection>& faces = update.faces;
    const Detection* subject = update.user_id || faces.empty() ? update.user() : faces.data();
    const Preview::Request request =
        preview_->show(frame.colour, faces, subject, now < quiet_until_);
    if (request == Preview::Request::recentre) pipeline_->recentre();
    if (request == Preview::Request::calibrate && subject != nullptr && subject->angles) {
      start_calibration();
    }
    return request != Preview::Request::quit;
  }

  ModelOptions model_;
  CameraOptions camera_;
  std::optional<Format> format_;
  int every_ = 1;
  bool is_unsmoothed_ = false;
  Path record_;
  bool prints_events_ = false;
  EventOptions events_;
  CalibrationOptions calibration_;

  std::unique_ptr<Recogniser> recogniser_;
  std::unique_ptr<Source> source_;
  std::optional<VideoPipeline> pipeline_;
  std::optional<RowWriter> writer_;
  std::optional<TimeLog> log_;
  std::optional<AnnotatedVideo> video_;
  std::optional<Preview> preview_;
  Steering steering_;
  ProgressBar bar_;
  bool is_damaged_ = false;
  double quiet_until_ = 0;
  std::int64_t unprinted_ = 0;
};

}  // namespace

CommandInfo webcam_command() {
  return {"webcam",
          "[SOURCE]",
          0,
          1,
          "Follow faces live: a window, rows, events, key presses or opentrack.\n"
          "SOURCE is a camera number (default 0), a device, a video file, a stream URL, a named\n"
          "pipe, or - for a video on stdin.\n"
          "Nothing is stored or sent unless an option asks for it.",
          "facedir webcam --calibrate --keys left=Left,right=Right,up=space",
          make_command<Webcam>};
}

}  // namespace facedir
