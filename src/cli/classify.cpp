#include <atomic>
#include <map>

#include "base/passwords.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/event_options.hpp"
#include "cli/inputs.hpp"
#include "cli/model_options.hpp"
#include "cli/output_folders.hpp"
#include "cli/video_reading.hpp"
#include "data/dataset.hpp"
#include "data/output_kinds.hpp"
#include "face/group.hpp"
#include "live/facing.hpp"
#include "media/picture.hpp"
#include "media/video_files.hpp"
#include "report/annotated_video.hpp"
#include "report/batch_report.hpp"
#include "report/elan.hpp"
#include "report/time_log.hpp"
#include "report/timeline.hpp"
#include "system/ordered_work.hpp"
#include "system/parallel.hpp"

namespace facedir {
namespace {

enum class SortBy { largest, everybody };
constexpr auto names_of(SortBy /*tag*/) { return std::array{"largest", "everybody"}; }

class Classify : public Command {
 public:
  void declare(Options& options) override {
    model_.declare(options);
    options.value("format", "F", format_, "rows as");
    options.value("report", "DIR", report_folder_,
                  "write a page, episodes, totals and ELAN files here");
    options.value("annotate", "DIR", annotate_, "save copies with boxes and arrows here");
    options.value("sort-into", "DIR", sort_into_,
                  "link each photo into a subfolder for its direction");
    options.flag("copy", copies_, "with --sort-into, copy instead of linking");
    options.value("sort-by", "WHO", sort_by_, "whose direction a photo counts under");
    options.value("people", "N", reading_.review.people,
                  "keep this many seats in a video, from its left; 0 for none", {0, 100});
    options.custom("centre", "auto|YAW,PITCH",
                   "straight ahead: these angles, or in videos each person's usual pose",
                   [this](const std::string& text) {
                     reading_.review.finds_centres = text == "auto";
                     centre_ = text == "auto" ? std::nullopt : std::optional(parse_centre(text));
                   });
    options.value("calibration", "FILE", calibration_file_, "use one that webcam has saved");
    options.value("every", "N", reading_.source.every, "in videos, use every nth frame", {1});
    events_.declare(options);
    options.value("threads", "N", threads_, "threads", {1, 1024});
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    recogniser_ = model_.load();
    prepare_reading();
    writer_.emplace(format_, model_.model, classes());
    const std::vector<Path> outputs = prepare_outputs(arguments);
    if (ProgressBar::is_shown()) {
      for (Inputs counted(arguments, outputs); counted.next();) ++total_;
    }
    Inputs inputs(arguments, outputs);
    std::vector<Recogniser::Scratch> scratches(threads_);
    print(events_.prints_events ? writer_->event_header(true) : writer_->header(), false);
    catch_interrupts();
    const auto error = failure_of([&] {
      run_in_order(threads_, [&]() -> std::optional<Job> {
        const std::optional<InputFile> input = stop_requested() ? std::nullopt : inputs.next();
        if (!input) return std::nullopt;
        ++taken_;
        return [&, input](int thread, const Deliver& deliver) {
          process(*input, scratches[thread], deliver);
          deliver([this] { ++finished_; });
        };
      });
      print("");
    });
    if (report_) finish_report(Inputs(arguments, outputs));
    if (error) throw Error("{}", *error);
    if (crowded_ > 0 && format_ == Format::text) {
      print(fmt::format(
          "note: {} may hold faces too small to be looked for; try --min-face 1/100\n",
          done_ == 1 ? "this picture" : fmt::format("{} of the pictures", crowded_.load())));
    }
    say_counts(inputs.skipped());
    if (stop_requested()) throw Error("interrupted");
    if (done_ == 0) throw Error("found no pictures or videos");
    return has_failed_ ? ExitStatus::failed : ExitStatus::done;
  }

 private:
  const std::vector<std::string>& classes() const { return recogniser_->model().classes; }

  void prepare_reading() {
    const Model& model = recogniser_->model();
    std::optional<Calibration>& calibration = reading_.video.tracker.calibration;
    if (!calibration_file_.empty()) {
      if (reading_.review.finds_centres) throw UsageError("--calibration has a centre of its own");
      calibration = parse_calibration(read_file(calibration_file_, 1), calibration_file_.string());
    }
    if (centre_) calibration = {*centre_, calibration.value_or(Calibration{}).range};
    if ((calibration || reading_.review.finds_centres) && !model.gives_angles()) {
      throw UsageError("a centre or a calibration needs angles, as general gives");
    }
    if (reading_.review.people > 0 && !model.finds_faces())
      throw UsageError("--people needs a model that finds faces");
    if (sort_by_ == SortBy::everybody && std::ranges::count(classes(), "straight") == 0) {
      throw UsageError("--sort-by everybody needs a model with the class 'straight'");
    }
    if (copies_ && sort_into_.empty()) throw UsageError("--copy goes with --sort-into");
    reading_.source.colour = !annotate_.empty();
    reading_.video.tracker.smooth = !events_.is_unsmoothed;
    reading_.video.tracker.is_eager = true;
    reading_.video.events = events_.events;
    if (!report_folder_.empty() && model.gives_angles()) {
      reading_.video.events.gestures.insert({Gesture::nod, Gesture::shake});
    }
    const EventDetector checked(model, reading_.video.events);
  }

  std::vector<Path> prepare_outputs(const std::vector<std::string>& arguments) {
    std::vector<Path> outputs;
    for (const Path& folder : {annotate_, sort_into_}) {
      if (folder.empty()) continue;
      for (const std::string& argument : arguments) {
        if (!same_file(folder, argument)) continue;
        throw UsageError("{} is an input; results need a folder of their own", argument);
      }
      make_folder(folder);
      require_writable(folder / ".probe");
      outputs.push_back(folder);
    }
    if (!sort_into_.empty()) sorted_.emplace(sort_into_, copies_);
    require_nothing_hidden(arguments, outputs, sorted_ ? &*sorted_ : nullptr);
    if (sorted_) sorted_->prune();
    if (!report_folder_.empty()) report_.emplace(report_folder_, classes());
    return outputs;
  }

  void finish_report(Inputs inputs) {
    for (std::size_t index = 0; finished_ < taken_ || stop_requested(); ++index) {
      const std::optional<InputFile> input = inputs.next();
      if (!input) break;
      if (index >= finished_)
        report_->add_problem(without_password(input->path) +
                             " was not reached: the run was stopped");
    }
    report_->finish();
    say(fmt::format("wrote {}", (report_folder_ / "index.html").string()));
  }

  // Whatever goes wrong with one input becomes its row, and the batch goes on.
  void process(const InputFile& input, Recogniser::Scratch& scratch, const Deliver& deliver) {
    const std::string name = input.path.string();
    const auto error = failure_of([&] {
      if (!input.error.empty()) throw Error("{}", input.error);
      if (name.find("://") != std::string::npos && !exists(input.path)) {
        throw Error("{} is a URL, and classify reads files; webcam reads streams",
                    without_password(name));
      }
      auto file = std::make_unique<InputStream>(input.path);
      holds_video(*file) ? process_video(std::move(file), deliver)
                         : process_pictures(*file, scratch, deliver);
    });
    if (error)
      deliver_result({without_password(name), {}, {}, without_passwords(*error)}, {}, "", deliver);
  }

  void deliver_rows(const Result& result, const Deliver& deliver) {
    deliver([this, rows = events_.prints_events ? "" : writer_->rows(result),
             csv = report_ && (events_.prints_events || format_ != Format::csv)
                       ? RowWriter(Format::csv, "", classes()).rows(result)
                       : ""] {
      print(rows, false);
      if (report_) report_->add_rows(csv.empty() ? rows : csv);
    });
  }

  // `original` is the file to sort, if there is one, and `figure` is for the contact sheet.
  void deliver_result(const Result& result, const Path& original, const std::string& figure,
                      const Deliver& deliver) {
    deliver_rows(result, deliver);
    deliver([this, original, figure, category = category_for(result), error = result.error] {
      count(category);
      if (!error.empty()) return report_failure(error);
      if (report_) report_->add_photo(category, figure);
      if (sorted_ && !original.empty())
        fail(failure_of([&] { sorted_->place(original, category); }));
    });
  }

  std::string category_for(const Result& result) const {
    if (sort_by_ == SortBy::largest || result.faces.empty()) return category_of(result);
    const std::vector<const Detection*> away =
        turned_away(result.faces, recogniser_->model().limits);
    const auto clear = std::ranges::find(away, false, &Detection::is_obscure);
    if (clear != away.end()) return (*clear)->direction;
    return away.empty() ? "straight" : "uncertain";
  }

  // Whatever follows the picture in a file that is named as one belongs to it.
  void process_pictures(InputStream& file, Recogniser::Scratch& scratch, const Deliver& deliver) {
    const Path& path = file.path();
    const bool is_file = file.size() && path != "-";
    const bool is_single = is_file && has_picture_extension(path);
    const ReadOptions options{recogniser_->enough_pixels()};
    const std::string bytes = read_picture_file(file);
    std::string_view rest = bytes;
    int place = 0;
    do {
      const std::string_view start = rest;
      const Picture picture =
          is_single ? decode_picture(rest, path, options) : take_picture(rest, path, options);
      if (is_single) rest = {};
      Result result{path.string(),
                    {},
                    recogniser_->recognise(view_of(picture.pixels), scratch, picture.reduction)};
      if (const std::optional<Calibration>& calibration = reading_.video.tracker.calibration) {
        for (Detection& face : result.faces)
          recogniser_->turn(face, calibration->apply(to_rotation(*face.angles)));
      }
      const float long_side = whole(picture.pixels).size() * picture.reduction;
      if (recogniser_->may_hold_smaller(long_side, result.faces)) ++crowded_;
      if (place > 0 || !rest.empty()) result.place = place++;
      if (!annotate_.empty())
        fail(failure_of([&] { save_annotated_picture(annotate_, start, result); }));
      const std::string figure =
          report_ ? photo_figure(start, long_side, result,
                                 turned_away(result.faces, recogniser_->model().limits))
                  : "";
      deliver_result(result, is_file && !result.place ? path : Path(), figure, deliver);
    } while (!rest.empty() && !stop_requested());
  }

  void process_video(std::unique_ptr<InputStream> file, const Deliver& deliver) {
    const std::unique_ptr<Source> source = open_video_file(std::move(file), reading_.source);
    const std::string name = source->name();
    std::optional<AnnotatedVideo> video;
    if (!annotate_.empty()) {
      fail(failure_of([&] {
        video.emplace(annotation_path(annotate_, name, ".mp4"), *source, reading_.source.every);
      }));
    }
    const auto log = std::make_shared<EpisodeLog>(report_.has_value(), reading_.review.people);
    Timeline timeline;
    VideoListener listener = listener_for(*source, deliver);
    listener.on_frame = [&](const Frame& frame, Box bounds, const VideoUpdate& update) {
      const Moment at = frame.moment;
      log->add(update.faces, at.time, update.gestures,
               report_ ? who_faces_whom(update.heads, Lens(bounds, std::nullopt))
                       : std::map<int, int>());
      if (report_) timeline.add(update.faces, at.time);
      if (video) fail(failure_of([&] { video->add(frame, update.faces); }));
      deliver_rows({name, at, update.faces}, deliver);
      if (ProgressBar::is_shown()) bar_.show(at.frame, source->info().frames, "frames");
    };
    const auto error = failure_of([&] { read_video(*source, *recogniser_, reading_, listener); });
    const bool is_whole = !error && !stop_requested();
    if (video) fail(failure_of([&] { video->finish(is_whole); }));
    log->finish(source->elapsed());
    deliver([=, this, html = report_ ? timeline.html(*log) : ""] {
      print("");
      for (const std::string& line : time_table(name, *log, classes())) say(line);
      if (!error) count("video");
      if (report_) report_video(name, *log, html, is_whole);
    });
    if (error) throw Error("{}", *error);
  }

  VideoListener listener_for(const Source& source, const Deliver& deliver) {
    VideoListener listener;
    listener.on_stall = [&] { deliver([] { print(""); }); };
    listener.on_damage = [&] {
      deliver_rows({source.name(), {}, {}, source.damage_message()}, deliver);
      deliver([this, message = source.damage_message()] { report_failure(message); });
    };
    listener.on_events = [&](const std::vector<Event>& events) {
      for (const Event& event : events) {
        if (events_.is_printed(event))
          deliver([row = writer_->row(event, source.name())] { print(row, false); });
      }
    };
    return listener;
  }

  void report_video(const std::string& name, const EpisodeLog& log, const std::string& timeline,
                    bool is_whole) {
    if (!is_whole)
      report_->add_problem(fmt::format("{} is covered only up to {:.2f} s", name, log.length()));
    report_failure(failure_of([&] {
      const Path path = report_folder_ / coded_name(name, ".eaf");
      require_replaceable(path, OutputKind::elan);
      write_file(path, elan_document(name, log.episodes()));
    }));
    report_->add_video(name, log, timeline);
  }

  // For deliveries alone, since the report is not shared between threads.
  void report_failure(const std::optional<std::string>& message) {
    fail(message);
    if (message && report_) report_->add_problem(*message);
  }

  void count(const std::string& category) {
    ++counts_[category];
    bar_.show(++done_, total_, "files");
  }

  void fail(const std::optional<std::string>& message) {
    if (!message) return;
    has_failed_ = true;
    say("facedir: " + *message);
  }

  void say_counts(int skipped) const {
    if (done_ == 1 && skipped == 0) return;
    std::string line = fmt::format("{} files", done_);
    const char* separator = ": ";
    for (const auto& [category, count] : counts_) {
      line += fmt::format("{}{} {}", std::exchange(separator, ", "), count, category);
    }
    say(line + describe(Skipped{.other = skipped}));
  }

  ModelOptions model_;
  Format format_ = Format::text;
  Path annotate_;
  Path sort_into_;
  bool copies_ = false;
  SortBy sort_by_ = SortBy::largest;
  Path report_folder_;
  std::optional<Angles> centre_;
  Path calibration_file_;
  EventChoices events_;
  VideoReading reading_;
  int threads_ = available_threads();

  std::unique_ptr<Recogniser> recogniser_;
  std::optional<RowWriter> writer_;
  std::optional<SortedFolder> sorted_;
  std::optional<BatchReport> report_;
  ProgressBar bar_;
  std::map<std::string, int> counts_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  std::size_t taken_ = 0;  // inputs
  std::size_t finished_ = 0;
  std::atomic<int> crowded_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

CommandInfo classify_command() {
  return {
      "classify",
      "INPUT...",
      1,
      SIZE_MAX,
      "Tell which way each face points in pictures and videos.\n"
      "INPUT is an image, a video, a folder, a .list file, or - for images or a video on stdin.",
      "facedir classify photos/ --format csv --annotate marked/ > directions.csv\n"
      "facedir classify photos/ --sort-by everybody --sort-into sorted/ --report sheet/\n"
      "facedir classify interviews/ --people 2 --centre auto --report report/ > /dev/null",
      make_command<Classify>};
}

}  // namespace facedir
