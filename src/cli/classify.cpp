#include <atomic>
#include <map>

#include "base/passwords.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/model_options.hpp"
#include "cli/output_folders.hpp"
#include "data/dataset.hpp"
#include "live/video_pipeline.hpp"
#include "media/picture.hpp"
#include "media/video_files.hpp"
#include "report/annotated_video.hpp"
#include "report/time_log.hpp"
#include "system/ordered_work.hpp"
#include "system/parallel.hpp"

namespace facedir {
namespace {

class Classify : public Command {
 public:
  void declare(Options& options) override {
    model_.declare(options);
    options.value("format", "F", format_, "rows as");
    options.value("annotate", "DIR", annotate_, "save copies with boxes and arrows here");
    options.value("sort-into", "DIR", sort_into_,
                  "link each photo into a subfolder, by its largest face");
    options.value("every", "N", every_, "in videos, use every nth frame", {1});
    options.value("threads", "N", threads_, "threads", {1, 1024});
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    recogniser_ = model_.load();
    writer_.emplace(format_, model_.model, recogniser_->model().classes);
    const std::vector<Path> outputs = prepare_outputs(arguments);
    if (ProgressBar::is_shown()) {
      for (Inputs counted(arguments, outputs); counted.next();) ++total_;
    }
    Inputs inputs(arguments, outputs);
    std::vector<Recogniser::Scratch> scratches(threads_);
    print(writer_->header(), false);
    catch_interrupts();
    run_in_order(threads_, [&]() -> std::optional<Job> {
      const std::optional<InputFile> input = stop_requested() ? std::nullopt : inputs.next();
      if (!input) return std::nullopt;
      return [&, input](int thread, const Deliver& deliver) {
        process(*input, scratches[thread], deliver);
      };
    });
    print("");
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
    if (!sort_into_.empty()) sorted_.emplace(sort_into_);
    require_nothing_hidden(arguments, outputs, sorted_ ? &*sorted_ : nullptr);
    if (sorted_) sorted_->prune();
    return outputs;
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
      deliver_result({without_password(name), {}, {}, without_passwords(*error)}, {}, deliver);
  }

  // `original` is the file to sort, if there is one.
  void deliver_result(const Result& result, const Path& original, const Deliver& deliver) {
    deliver([this, original, category = category_of(result), error = result.error,
             rows = writer_->rows(result)] {
      print(rows, false);
      count(category);
      if (!error.empty()) fail(error);
      if (sorted_ && !original.empty())
        fail(failure_of([&] { sorted_->place(original, category); }));
    });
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
      const float long_side = whole(picture.pixels).size() * picture.reduction;
      if (recogniser_->may_hold_smaller(long_side, result.faces)) ++crowded_;
      if (place > 0 || !rest.empty()) result.place = place++;
      if (!annotate_.empty())
        fail(failure_of([&] { save_annotated_picture(annotate_, start, result); }));
      deliver_result(result, is_file && !result.place ? path : Path(), deliver);
    } while (!rest.empty() && !stop_requested());
  }

  void process_video(std::unique_ptr<InputStream> file, const Deliver& deliver) {
    const std::unique_ptr<Source> source =
        open_video_file(std::move(file), {.every = every_, .colour = !annotate_.empty()});
    std::optional<AnnotatedVideo> video;
    if (!annotate_.empty()) {
      fail(failure_of([&] {
        video.emplace(annotation_path(annotate_, source->name(), ".mp4"), *source, every_);
      }));
    }
    TimeLog log(recogniser_->model().classes);
    const auto error = failure_of([&] { follow(*source, video, log, deliver); });
    if (video) fail(failure_of([&] { video->finish(!error && !stop_requested()); }));
    deliver([this, is_read = !error, lines = log.finish(source->name(), source->elapsed())] {
      print("");
      for (const std::string& line : lines) say(line);
      if (is_read) count("video");
    });
    if (error) throw Error("{}", *error);
  }

  void follow(Source& source, std::optional<AnnotatedVideo>& video, TimeLog& log,
              const Deliver& deliver) {
    VideoPipeline pipeline(*recogniser_);
    for (Frame frame; !stop_requested();) {
      const Source::State state = source.read(frame);
      if (state == Source::State::ended) return;
      if (state == Source::State::stalled) deliver([] { print(""); });
      if (state == Source::State::damaged) {
        deliver([this, result = Result{source.name(), {}, {}, source.damage_message()}] {
          print(writer_->rows(result), false);
          fail(result.error);
        });
      }
      if (state != Source::State::frame) continue;
      const Moment at = frame.moment;
      const Result result{source.name(), at, pipeline.update(view_of(frame.pixels), at.time).faces};
      log.add(result.faces, at.time);
      if (video) fail(failure_of([&] { video->add(frame, result.faces); }));
      deliver([this, at, frames = source.info().frames, rows = writer_->rows(result)] {
        print(rows, false);
        bar_.show(at.frame, frames, "frames");
      });
    }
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
  int every_ = 1;
  int threads_ = available_threads();

  std::unique_ptr<Recogniser> recogniser_;
  std::optional<RowWriter> writer_;
  std::optional<SortedFolder> sorted_;
  ProgressBar bar_;
  std::map<std::string, int> counts_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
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
      "facedir classify photos/ --format csv --annotate marked/ > directions.csv",
      make_command<Classify>};
}

}  // namespace facedir
