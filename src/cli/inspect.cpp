#include "cli/command.hpp"
#include "cli/console.hpp"
#include "data/model_file.hpp"
#include "data/output_kinds.hpp"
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
    options.value("history", "FILE", history_, "save each epoch's errors as CSV");
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    const std::string& name = arguments[0];
    if (!weights_.empty() && lower_extension(weights_) != ".png") {
      throw UsageError("--weights needs a name that ends in .png");
    }
    require_apart(weights_, name);
    require_apart(history_, name);
    require_replaceable(weights_, OutputKind::png);
    require_replaceable(history_, OutputKind::history);
    const Model model = load_model(name);
    print(format_ == Document::json ? model_json(model, name) : model_text(model, name));
    if (!weights_.empty()) write_file(weights_, encode_picture(draw_weights(model), ".png"));
    if (!history_.empty()) write_file(history_, history_csv(model.main().history));
    return ExitStatus::done;
  }

 private:
  Document format_ = Document::text;
  Path weights_;
  Path history_;
};

}  // namespace

CommandInfo inspect_command() {
  return {"inspect",
          "M",
          1,
          1,
          "Describe a model, and draw what it learned.\nM is general, classic or a model file.",
          "facedir inspect classic --weights weights.png",
          make_command<Inspect>};
}

}  // namespace facedir
