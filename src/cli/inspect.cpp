#include "cli/command.hpp"
#include "cli/console.hpp"
#include "data/model_file.hpp"
#include "data/output_kinds.hpp"
#include "desktop/activity_picture.hpp"
#include "face/recogniser.hpp"
#include "media/picture.hpp"
#include "report/model_description.hpp"
#include "report/training_summary.hpp"
#include "report/weight_picture.hpp"

namespace facedir {
namespace {

class Inspect : public Command {
 public:
  void declare(Options& options) override {
    options.value("format", "F", format_, "the description as");
    options.value("weights", "FILE.png", weights_, "draw each hidden unit's weights as a picture");
    options.value("picture", "FILE", picture_, "a picture to show the network, for --activity");
    options.value("activity", "FILE.png", activity_,
                  "draw its input, hidden units and outputs for that");
    options.value("history", "FILE", history_, "save each epoch's figures as CSV");
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    const std::string& name = arguments[0];
    if (picture_.empty() != activity_.empty())
      throw UsageError("--picture and --activity go together");
    if (!activity_.empty() && activity_ == weights_)
      throw UsageError("two drawings need two names");
    for (const Path& drawing : {weights_, activity_}) {
      if (!drawing.empty() && lower_extension(drawing) != ".png") {
        throw UsageError("a drawing needs a name that ends in .png, unlike {}", drawing.string());
      }
      require_apart(drawing, name);
      require_apart(drawing, picture_);
      require_replaceable(drawing, OutputKind::png);
    }
    require_apart(history_, name);
    require_replaceable(history_, OutputKind::history);
    const Model model = load_model(name);
    print(format_ == Document::json ? model_json(model, name) : model_text(model, name));
    if (!weights_.empty()) write_file(weights_, encode_picture(draw_weights(model), ".png"));
    if (!activity_.empty()) write_file(activity_, encode_picture(draw_activity(model), ".png"));
    if (!history_.empty()) write_file(history_, history_csv(model.main().history));
    return ExitStatus::done;
  }

 private:
  cv::Mat draw_activity(const Model& model) const {
    const ActivityPicture drawing(model);
    const Recogniser recogniser(model);
    const Picture picture = read_picture(picture_, {recogniser.enough_pixels()});
    Recogniser::Scratch scratch;
    const std::vector<Detection> faces = recogniser.recognise(view_of(picture.pixels), scratch);
    if (faces.empty()) throw Error("no face was found in {}", picture_.string());
    return drawing.draw(recogniser.network_input(view_of(picture.pixels), faces[0]), faces.data());
  }

  Document format_ = Document::text;
  Path picture_;
  Path activity_;
  Path weights_;
  Path history_;
};

}  // namespace

CommandInfo inspect_command() {
  return {"inspect",
          "M",
          1,
          1,
          "Describe a model, and draw what it learned.\n"
          "M is general, classic, classic-face or a model file.",
          "facedir inspect classic --weights weights.png\n"
          "facedir inspect classic-face --picture me.jpg --activity inside.png",
          make_command<Inspect>};
}

}  // namespace facedir
