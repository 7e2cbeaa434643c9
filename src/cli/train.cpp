#include <chrono>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "data/model_file.hpp"
#include "learn/trace.hpp"
#include "report/training_summary.hpp"
#include "system/parallel.hpp"
#include "training/classifier_training.hpp"
#include "training/finder_recipe.hpp"
#include "training/pose_recipe.hpp"

namespace facedir {
namespace {

class Train : public Command {
 public:
  void declare(Options& options) override {
    declare_data(options);
    declare_learning(options);
    declare_stopping(options);
    options.value("backgrounds", "DIR", scenes_.backgrounds,
                  "finder, pose: pictures without faces");
    options.value("from", "M", base_, "pose: the model whose finder to build on");
    options.value("epoch-size", "N", scenes_.epoch_size, "finder, pose: scenes in an epoch",
                  {1, 1e5});
    options.flag("resume", scenes_.resume,
                 "finder, pose: go on from the output's .checkpoint file");
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    data_.data = arguments[0];
    if (output_.empty()) throw UsageError("train needs --output FILE");
    const bool is_scenes = recipe_.name == RecipeName::finder || recipe_.name == RecipeName::pose;
    check_choices(recipe_);
    if (!is_scenes && (scenes_.resume || !scenes_.backgrounds.empty() || !base_.empty())) {
      throw UsageError("--backgrounds, --from and --resume are for --recipe finder and pose");
    }
    if (!is_scenes && arguments.size() > 1) {
      throw UsageError("train has no use for '{}'", arguments[1]);
    }
    require_safe_outputs(arguments);

    const auto start = std::chrono::steady_clock::now();
    std::string summary;
    const Model model = is_scenes ? train_scenes(arguments, summary) : train_dense(summary);
    save_model(model, output_);
    const History& history = model.main().history;
    if (!history_.empty()) write_file(history_, history_csv(history));
    if (is_scenes && history.stop_reason != StopReason::interrupted) remove(scenes_.checkpoint);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    print(fmt::format("{}time        {:.2f} s\nsaved       {}\n", summary, time.count(),
                      printable(output_.string())));
    return ExitStatus::done;
  }

 private:
  void declare_data(Options& options) {
    options.value("output", "FILE", output_, "where to save the model (required)");
    options.value("validation", "DATA", data_.validation,
                  "pictures that decide when to stop (default: a part of DATA)");
    options.value("split", "BY", data_.split, "divide DATA by (default: to suit it)");
    options.value("task", "NAME", data_.task, "what to learn from CMU file names");
    options.value("input", "KIND", data_.input,
                  "what the network sees (default: frame for CMU, else face)");
    options.value("history", "FILE", history_, "also save each epoch's errors as CSV");
    options.value("seed", "N", recipe_.seed, "the same seed gives the same file", {0, 2e19});
    options.value("threads", "N", data_.threads, "threads", {1, 1024});
  }

  void declare_learning(Options& options) {
    options.value("recipe", "NAME", recipe_.name,
                  "the method; book is the lecture's, and goes with --learner, --momentum, "
                  "--trace and --batch 1 or epoch");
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
    options.value("rate", "X", recipe_.rate, "learning rate (default: 0.015; book: 0.3)", {1e-12});
    options.value("momentum", "X", recipe_.momentum, "momentum (book: 0.3)", {0, 1});
    options.value("weight-decay", "X", recipe_.weight_decay,
                  "each update shrinks weights by this times the rate (book: 0)");
    options.flag("prune", recipe_.prune, "then remove hidden units while validation holds up");
    options.flag("trace", trace_, "print the first update in the lecture's symbols");
  }

  void declare_stopping(Options& options) {
    options.value("epochs", "N", recipe_.epochs, "stop after this many epochs (book: 1000)",
                  {1, 1e6});
    options.value("patience", "N", recipe_.patience,
                  "stop after this many without a better validation error; 0 never (book: 200)");
    options.value("stop-training-error", "E", recipe_.training_error,
                  "stop once the training error per example is this low");
    options.value("stop-validation-error", "E", recipe_.validation_error,
                  "stop once the validation error per example is this low");
  }

  void require_safe_outputs(const std::vector<std::string>& inputs) const {
    for (const auto& [output, kind] :
         {std::pair{output_, OutputKind::model}, {history_, OutputKind::history}}) {
      if (output.empty()) continue;
      require_apart(output, base_);
      for (const std::string& input : inputs) require_apart(output, input);
      require_safe_output(output, kind, data_);
    }
    if (!history_.empty() &&
        weakly_canonical(absolute(history_)) == weakly_canonical(absolute(output_))) {
      throw UsageError("--history and --output name the same file");
    }
  }

  // Until the first epoch there is nothing to save, so Ctrl-C keeps its usual meaning.
  EpochCallback epoch_reporter(ProgressBar& bar, const int& epochs, bool with_log) const {
    return [&bar, &epochs, with_log](const TrainingRun& run) {
      const std::size_t done = run.history.epochs.size();
      if (ProgressBar::is_shown()) {
        bar.show(done, epochs, epoch_line(run.history));
      } else if (with_log) {
        say(fmt::format("epoch {}/{}: {}", done, epochs, epoch_line(run.history)));
      }
      return !stop_requested();
    };
  }

  Model train_dense(std::string& summary) {
    if (trace_ && !recipe_.name) recipe_.name = RecipeName::book;
    ProgressBar bar;
    int epochs = 0;
    const TrainingObserver observer{
        say, [&](std::size_t done, std::size_t total) { bar.show(done, total, "pictures read"); },
        [&](const Recipe& recipe, const Network& start, const Examples& training) {
          epochs = recipe.stopping.epochs;
          catch_interrupts();
          if (trace_) print(trace_update(recipe, start, training));
        },
        epoch_reporter(bar, epochs, false)};
    const EncodedSet set = prepare_data(data_, recipe_, observer);
    TrainedClassifier trained = train_classifier(set, data_.task, recipe_, observer);
    summary = classifier_summary(trained, set);
    return std::move(trained.model);
  }

  Model train_scenes(const std::vector<std::string>& tables, std::string& summary) {
    const bool is_pose = recipe_.name == RecipeName::pose;
    if (recipe_.rule != Rule::backprop || recipe_.hidden || recipe_.outputs || recipe_.loss ||
        recipe_.batch_size || recipe_.momentum || recipe_.weight_decay || recipe_.patience ||
        recipe_.training_error || recipe_.validation_error || recipe_.prune || trace_ ||
        !data_.validation.empty() || data_.split || data_.input) {
      throw UsageError(
          "of the learning options, this recipe takes only --epochs, --rate and --seed");
    }
    scenes_.epochs = recipe_.epochs.value_or(is_pose ? kPoseEpochs : kFinderEpochs);
    scenes_.rate = recipe_.rate.value_or(scenes_.rate);
    scenes_.seed = recipe_.seed;
    scenes_.threads = data_.threads;
    scenes_.checkpoint = output_.string() + ".checkpoint";
    if (!scenes_.resume && exists(scenes_.checkpoint)) {
      throw Error("{} holds an unfinished run: add --resume, or delete it",
                  scenes_.checkpoint.string());
    }
    scenes_.on_start = catch_interrupts;
    Dataset data{data_.data};
    for (const Path table : tables) {
      std::ranges::move(load_dataset(table).samples, std::back_inserter(data.samples));
    }
    ProgressBar bar;
    const EpochCallback reporter = epoch_reporter(bar, scenes_.epochs, true);
    Model model =
        is_pose ? train_pose(data, load_model(base_.empty() ? "general" : base_), scenes_, reporter)
                : train_finder(data, scenes_, reporter);
    summary = scene_summary(model);
    return model;
  }

  Path output_;
  Path history_;
  std::string base_;
  bool trace_ = false;
  DataChoices data_{.threads = available_threads()};
  RecipeChoices recipe_;
  SceneOptions scenes_;
};

}  // namespace

CommandInfo train_command() {
  return {"train",
          "DATA --output FILE",
          1,
          SIZE_MAX,
          "Train a network on labelled pictures.\n"
          "DATA is a CMU tree, a .list file, one folder per class, or a label table. The network\n"
          "is 960-30-n with sigmoid units. Ctrl-C saves the best weights so far.\n"
          "The finder and pose recipes take several tables.",
          "facedir train datasets/cmu --output mine.model\n"
          "facedir train all_train.list --validation all_test1.list --recipe book --output b.model",
          make_command<Train>};
}

}  // namespace facedir
