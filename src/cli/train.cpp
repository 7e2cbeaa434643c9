#include <chrono>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/trainer.hpp"
#include "data/model_file.hpp"
#include "report/training_summary.hpp"
#include "training/classifier_training.hpp"

namespace facedir {
namespace {

class Train : public Command {
 public:
  void declare(Options& options) override {
    options.value("output", "FILE", common_.output, "where to save the model (required)");
    options.value("recipe", "NAME", common_.recipe,
                  "the method; book is the lecture's, and goes with --learner, --momentum, "
                  "--trace and --batch 1 or epoch");
    options.value("from", "M", base_,
                  "go on training this model; for pose, also a finder to build on");
    options.value("epochs", "N", common_.epochs, "stop after this many epochs (book: 1000)",
                  {1, 1e6});
    options.value("rate", "X", common_.rate, "learning rate (default: 0.025; book: 0.3)", {1e-12});
    options.value("history", "FILE", history_, "also save each epoch's figures as CSV");
    options.value("seed", "N", common_.seed, "the same seed gives the same file", {0, 2e19});
    options.value("threads", "N", common_.threads, "threads", {1, 1024});
    options.group(classifier_option_, [&] { classifier_->declare(options); });
    options.group(scene_option_, [&] { scenes_->declare(options); });
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    common_.data.assign(arguments.begin(), arguments.end());
    if (common_.output.empty()) throw UsageError("train needs --output FILE");
    if (!base_.empty()) common_.base = load_model(base_);
    Trainer& trainer = choose_trainer();
    require_safe_outputs(trainer.further_inputs());

    const auto start = std::chrono::steady_clock::now();
    const auto [model, summary] = trainer.run(common_);
    save_model(model, common_.output);
    if (!history_.empty()) write_file(history_, history_csv(model.main().history));
    trainer.after_saving(model);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    print(fmt::format("{}time        {:.2f} s\nsaved       {}\n", summary, time.count(),
                      printable(common_.output.string())));
    return ExitStatus::done;
  }

 private:
  Trainer& choose_trainer() {
    if (!common_.recipe && common_.base && !common_.base->networks.contains("classifier")) {
      common_.recipe = named<RecipeName>(common_.base->main_name());
    }
    if (common_.recipe != RecipeName::finder && common_.recipe != RecipeName::pose) {
      if (scene_option_) throw UsageError("--{} is for --recipe finder and pose", *scene_option_);
      return *classifier_;
    }
    if (classifier_option_) {
      throw UsageError("--{} is for 960-input networks, and not for the {} recipe",
                       *classifier_option_, name_of(*common_.recipe));
    }
    return *scenes_;
  }

  void require_safe_outputs(std::vector<Path> inputs) const {
    inputs.insert(inputs.end(), common_.data.begin(), common_.data.end());
    inputs.emplace_back(base_);
    require_safe_output(common_.output, OutputKind::model, inputs);
    if (history_.empty()) return;
    require_safe_output(history_, OutputKind::history, inputs);
    if (weakly_canonical(absolute(history_)) == weakly_canonical(absolute(common_.output))) {
      throw UsageError("--history and --output name the same file");
    }
  }

  TrainingOptions common_;
  std::string base_;
  Path history_;
  std::unique_ptr<Trainer> classifier_ = make_classifier_trainer();
  std::unique_ptr<Trainer> scenes_ = make_scene_trainer();
  std::optional<std::string> classifier_option_;  // one that was given
  std::optional<std::string> scene_option_;
};

}  // namespace

CommandInfo train_command() {
  return {"train",
          "DATA... --output FILE",
          1,
          SIZE_MAX,
          "Train a network on labelled pictures.\n"
          "DATA is a CMU tree, a .list file, one folder per class, or a label table. The network\n"
          "is 960-30-n with sigmoid units. Ctrl-C saves the best weights so far.",
          "facedir train datasets/cmu --output mine.model\n"
          "facedir train all_train.list --validation all_test1.list --recipe book --output b.model",
          make_command<Train>};
}

}  // namespace facedir
