#include "cli/console.hpp"
#include "cli/trainer.hpp"
#include "learn/trace.hpp"
#include "report/training_summary.hpp"
#include "training/classifier_training.hpp"

namespace facedir {
namespace {

class ClassifierTrainer : public Trainer {
 public:
  void declare(Options& options) override {
    declare_data(options);
    declare_learning(options);
    options.value("patience", "N", recipe_.patience,
                  "stop after this many without a better validation error; 0 never (book: 200)");
    options.value("stop-training-error", "E", recipe_.training_error,
                  "stop once the training error per example is this low");
    options.value("stop-validation-error", "E", recipe_.validation_error,
                  "stop once the validation error per example is this low");
  }

  std::vector<Path> further_inputs() const override { return {data_.validation}; }

  Trained run(const TrainingOptions& common) override {
    data_.data = common.data;
    data_.threads = common.threads;
    recipe_.name =
        trace_ && !common.base ? common.recipe.value_or(RecipeName::book) : common.recipe;
    recipe_.epochs = common.epochs;
    recipe_.rate = common.rate;
    recipe_.seed = common.seed;
    recipe_.base = common.base ? &*common.base : nullptr;
    check_choices(recipe_);
    data_.task = task_.value_or(common.base ? task_of(*common.base) : Task::direction);

    ProgressBar bar;
    int epochs = 0;
    TrainingObserver observer{.note = say};
    observer.reading = [&](std::size_t done, std::size_t total) {
      bar.show(done, total, "pictures read");
    };
    observer.learning.start = [&](const Recipe& recipe, const Network& start,
                                  const Examples& training) {
      epochs = recipe.stopping.epochs;
      catch_interrupts();  // until now there was nothing to save
      if (trace_) print(trace_update(recipe, start, training));
    };
    observer.learning.epoch = [&](const TrainingRun& run) {
      if (ProgressBar::is_shown())
        bar.show(run.history.epochs.size(), epochs, epoch_line(run.history));
      return !stop_requested();
    };
    observer.learning.stops_pruning = stop_requested;
    const EncodedSet set = prepare_data(data_, recipe_, observer);
    TrainedClassifier trained = train_classifier(set, data_.task, recipe_, observer);
    std::string summary = classifier_summary(trained, set);
    return {std::move(trained.model), std::move(summary)};
  }

 private:
  void declare_data(Options& options) {
    options.value("validation", "DATA", data_.validation,
                  "pictures that decide when to stop (default: a part of DATA)");
    options.value("split", "BY", data_.split, "divide DATA by (default: to suit it)");
    options.value("task", "NAME", task_, "what to learn from CMU file names (default: direction)");
    options.value("input", "KIND", data_.input,
                  "what the network sees (default: frame for CMU, else face)");
    options.flag("angles", data_.uses_angles, "learn the directions from a table's angles too");
  }

  void declare_learning(Options& options) {
    options.value("learner", "RULE", recipe_.rule, "the learning rule");
    options.custom("hidden", "N[,N...]", "units in each hidden layer; 0 for none (default: 30)",
                   [this](const std::string& text) {
                     recipe_.hidden.emplace();
                     if (text == "0") return;
                     for (const std::string& units : split(text, ',')) {
                       recipe_.hidden->push_back(parse_value<int>(units, {1, 4096}));
                     }
                   });
    options.custom("outputs", "UNITS", "sigmoid or linear (default: sigmoid)",
                   [this](const std::string& text) {
                     if (text != "sigmoid" && text != "linear") {
                       throw Error("'{}' is not one of: sigmoid, linear", text);
                     }
                     recipe_.outputs = named<Activation>(text);
                   });
    options.value("loss", "NAME", recipe_.loss, "the error to minimise (book: squared-error)");
    options.custom("batch", "N|epoch", "examples in each update (default: 48; book: 1)",
                   [this](const std::string& text) {
                     recipe_.batch_size =
                         text == "epoch" ? kWholeEpoch : parse_value<int>(text, {1});
                   });
    options.value("momentum", "X", recipe_.momentum, "momentum (book: 0.3)", {0, 1});
    options.value("weight-decay", "X", recipe_.weight_decay,
                  "each update shrinks weights by this times the rate (book: 0)");
    options.flag("prune", recipe_.prune, "then remove hidden units while validation holds up");
    options.flag("trace", trace_, "print the first update in the lecture's symbols");
  }

  DataChoices data_;
  std::optional<Task> task_;
  RecipeChoices recipe_;
  bool trace_ = false;
};

}  // namespace

std::unique_ptr<Trainer> make_classifier_trainer() { return std::make_unique<ClassifierTrainer>(); }

}  // namespace facedir
