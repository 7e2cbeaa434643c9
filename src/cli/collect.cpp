#include <algorithm>
#include <set>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/model_options.hpp"
#include "data/dataset.hpp"
#include "data/folder_walk.hpp"
#include "data/model_file.hpp"
#include "data/split.hpp"
#include "desktop/preview.hpp"
#include "live/video_pipeline.hpp"
#include "media/picture.hpp"

namespace facedir {
namespace {

class Collect : public Command {
 public:
  void declare(Options& options) override {
    options.value("classes", "A,B,...", class_list_,
                  "what to record; name the one that should fire nothing 'rest'");
    options.value("source", "SOURCE", source_name_, "as for webcam");
    options.value("seconds", "N", seconds_, "how long to record each class", {0.1, 600});
    options.value("pause", "N", pause_, "seconds to get ready for each", {0, 600});
    camera_.declare(options);
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    folder_ = arguments[0];
    read_classes();
    const Recogniser recogniser(load_model("general"));
    std::optional<Preview> preview;
    if (camera_.wants_window()) {
      preview.emplace(recogniser, "general", kind_of_source(source_name_) == SourceKind::camera,
                      "");
    }
    const std::unique_ptr<Source> source =
        camera_.open(source_name_, {.paced = preview.has_value(), .colour = true});
    make_folder(folder_);
    require_writable(folder_ / ".probe");
    take_ = next_take(folder_);
    catch_interrupts();
    const bool is_complete = record(*source, recogniser, preview);

    for (std::size_t index = 0; index < classes_.size(); ++index) {
      print(printable(fmt::format("{}: {} pictures", (folder_ / classes_[index]).string(),
                                  saved_[index])) +
            '\n');
    }
    if (!is_complete) throw Error("stopped before every class was recorded");
    if (const auto empty = std::ranges::find(saved_, 0); empty != saved_.end()) {
      throw Error("no face was seen during '{}'", classes_[empty - saved_.begin()]);
    }
    say(fmt::format("next: facedir train {} --output mine.model", folder_.string()));
    return ExitStatus::done;
  }

 private:
  void read_classes() {
    classes_ = split(class_list_, ',');
    for (std::string& name : classes_) name = standard_label(name);
    for (const std::string& name : classes_) {
      if (name.empty() || is_hidden(name) || name.find('/') != std::string::npos ||
          std::ranges::count(classes_, name) > 1) {
        throw UsageError("--classes: '{}' is repeated, or cannot be a folder's name", name);
      }
    }
    saved_.assign(classes_.size(), 0);
  }

  // Returns whether the prompts ran to their end.
  bool record(Source& source, const Recogniser& recogniser, std::optional<Preview>& preview) {
    Prompts prompts(classes_, pause_, seconds_);
    VideoPipeline pipeline(recogniser);
    for (Frame frame; !stop_requested();) {
      const Source::State state = source.read(frame);
      if (state == Source::State::ended) return !prompts.at(source.elapsed() + Prompts::kSpacing);
      if (state == Source::State::damaged) say(source.damage_message());
      if (state != Source::State::frame) continue;
      const double time = frame.moment.time;
      const std::optional<Prompts::Step> step = prompts.at(time);
      if (!step) return true;
      if (step->is_new) say(step->text);
      const std::vector<Detection> faces = pipeline.update(view_of(frame), time).faces;
      if (step->is_holding && !faces.empty() && prompts.keeps_frame(time)) {
        const Path home = folder_ / classes_[step->pose];
        make_folder(home);
        write_file(home / recorded_frame_name(take_, saved_[step->pose]++),
                   encode_picture(frame.colour, ".jpg"));
      }
      if (!preview) continue;
      preview->set_prompt(step);
      preview->set_recording({classes_, saved_, static_cast<std::size_t>(step->pose)});
      if (preview->show(frame.colour, faces, faces.empty() ? nullptr : faces.data()) ==
          Preview::Request::quit) {
        break;
      }
    }
    return false;
  }

  std::string class_list_ = "straight,left,right,up,down";
  std::string source_name_ = "0";
  double seconds_ = Prompts::kRecordingHold;
  double pause_ = Prompts::kRecordingLead;
  CameraOptions camera_;

  Path folder_;
  std::vector<std::string> classes_;
  std::vector<int> saved_;
  int take_ = 1;
};

}  // namespace

CommandInfo collect_command() {
  return {"collect",
          "DIR",
          1,
          1,
          "Record your own classes, for train.\n"
          "Prompts through the classes and saves frames in a folder for each. Move a little while\n"
          "you hold a pose. Run it again to add more: nothing is overwritten.",
          "facedir collect desk --classes rest,left-screen,right-screen,keyboard\n"
          "facedir train desk --output desk.model\n"
          "facedir webcam --model desk.model --events",
          make_command<Collect>};
}

}  // namespace facedir
