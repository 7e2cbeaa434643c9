#include <atomic>
#include <map>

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
    say_counts(inputs.skipped());
    if (stop_requested()) throw Error("interrupted");
    if (done_ == 0) throw Error("found no pictures or videos");
    return has_failed_ ? ExitStatus::failed : ExitStatus::done;
  }

 private:
  std::vector<Path> prepare_outputs(const std::vector<std::string>& arguments) const {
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
    return outputs;
  }

  // Whatever goes wrong with one input becomes its row, and the batch goes on.
  void process(const InputFile& input, Recogniser::Scratch& scratch, const Deliver& deliver) {
    Result result{input.path.string(), {}, {}, input.error};
    const bool is_video = is_video_file(input.path);
    if (result.error.empty()) {
      result.error = failure_of([&] {
        is_video ? process_video(input.path, deliver) : process_picture(result, scratch);
      });
    }
    const bool has_row = !is_video || !result.error.empty();
    deliver([this, has_row, result, rows = has_row ? writer_->rows(result) : ""] {
      print(rows, false);
      ++counts_[has_row ? category_of(result) : "video"];
      bar_.show(++done_, total_, "files");
      if (!result.error.empty()) return fail(result.error);
      if (sort_into_.empty() || !has_row || result.source == "-") return;
      fail(failure_of([&] { sort_into(sort_into_, result, recogniser_->model().classes); }));
    });
  }

  void process_picture(Result& result, Recogniser::Scratch& scratch) {
    const std::string bytes = read_picture_file(result.source);
    const Picture picture = decode_picture(bytes, result.source, {recogniser_->enough_pixels()});
    result.faces = recogniser_->recognise(view_of(picture.pixels), scratch, picture.reduction);
    if (!annotate_.empty())
      fail(failure_of([&] { save_annotated_picture(annotate_, bytes, result); }));
  }

  void process_video(const Path& path, const Deliver& deliver) {
    const std::unique_ptr<Source> source = open_video_file(path, {.every = every_});
    std::optional<AnnotatedVideo> video;
    if (!annotate_.empty()) {
      fail(failure_of([&] {
        video.emplace(annotation_path(annotate_, path, ".mp4"), source->info().rate / every_);
      }));
    }
    VideoPipeline pipeline(*recogniser_);
    TimeLog log(recogniser_->model().classes);
    const std::string error = failure_of([&] {
      for (Frame frame; !stop_requested() && source->read(frame) == Source::State::frame;) {
        const Moment at = frame.moment;
        const Result result{source->name(), at,
                            pipeline.update(view_of(frame.pixels), at.time).faces};
        log.add(result.faces, at.time);
        if (video) video->add(frame.pixels, result.faces, at.time);
        deliver([this, at, frames = source->info().frames, rows = writer_->rows(result)] {
          print(rows, false);
          bar_.show(at.frame, frames, "frames");
        });
      }
    });
    if (video && !stop_requested()) fail(failure_of([&] { video->finish(); }));
    deliver([lines = log.finish(source->name(), source->elapsed())] {
      print("");
      for (const std::string& line : lines) say(line);
    });
    if (!error.empty()) throw Error("{}", error);
  }

  void fail(const std::string& message) {
    if (message.empty()) return;
    has_failed_ = true;
    say("facedir: " + message);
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
  ProgressBar bar_;
  std::map<std::string, int> counts_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

CommandInfo classify_command() {
  return {"classify",
          "INPUT...",
          1,
          SIZE_MAX,
          "Tell which way each face points in pictures and videos.\n"
          "INPUT is an image, a video, a folder, a .list file, or - for an image on stdin.",
          "facedir classify photos/ --format csv --annotate marked/ > directions.csv",
          make_command<Classify>};
}

}  // namespace facedir
