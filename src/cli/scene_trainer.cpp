#include "cli/console.hpp"
#include "cli/trainer.hpp"
#include "data/model_file.hpp"
#include "report/training_summary.hpp"
#include "training/finder_recipe.hpp"
#include "training/pose_recipe.hpp"

namespace facedir {
namespace {

class SceneTrainer : public Trainer {
 public:
  void declare(Options& options) override {
    options.value("backgrounds", "DIR", scenes_.backgrounds,
                  "finder, pose: pictures without faces");
    options.value("epoch-size", "N", scenes_.epoch_size, "finder, pose: scenes in an epoch",
                  {1, 1e5});
    options.flag("resume", scenes_.resume,
                 "finder, pose: go on from the output's .checkpoint file");
  }

  std::vector<Path> further_inputs() const override { return {scenes_.backgrounds}; }

  Trained run(const TrainingOptions& common) override {
    const bool is_pose = common.recipe == RecipeName::pose;
    scenes_.epochs = common.epochs.value_or(is_pose ? kPoseEpochs : kFinderEpochs);
    scenes_.rate = common.rate;
    scenes_.seed = common.seed;
    scenes_.threads = common.threads;
    scenes_.checkpoint = common.output.string() + ".checkpoint";
    if (!scenes_.resume && exists(scenes_.checkpoint)) {
      throw Error("{} holds an unfinished run: add --resume, or delete it",
                  scenes_.checkpoint.string());
    }
    if (common.base) choose_start(*common.base, is_pose);
    scenes_.on_start = catch_interrupts;
    const Dataset data = load_datasets(common.data);
    ProgressBar bar;
    const EpochCallback report = [&](const TrainingRun& run) {
      const std::size_t done = run.history.epochs.size();
      if (ProgressBar::is_shown()) {
        bar.show(done, scenes_.epochs, epoch_line(run.history));
      } else {
        say(fmt::format("epoch {}/{}: {}", done, scenes_.epochs, epoch_line(run.history)));
      }
      return !stop_requested();
    };
    Model model = is_pose ? train_pose(data, common.base ? *common.base : load_model("general"),
                                       scenes_, report)
                          : train_finder(data, scenes_, report);
    std::string summary = scene_summary(model);
    return {std::move(model), std::move(summary)};
  }

  void after_saving(const Model& model) override {
    if (model.main().history.stop_reason != StopReason::interrupted) remove(scenes_.checkpoint);
  }

 private:
  void choose_start(const Model& base, bool is_pose) {
    const auto found = base.networks.find(is_pose ? "pose" : "finder");
    if (found != base.networks.end() &&
        found->second.network.shapes() == (is_pose ? pose_network() : finder_network()).shapes()) {
      scenes_.base = &base;
    } else if (!is_pose) {
      throw Error("the model to start from has no finder of today's design");
    } else if (found != base.networks.end()) {
      say("that pose network is of an earlier design, so a new one is trained on its finder");
    }
  }

  SceneOptions scenes_;
};

}  // namespace

std::unique_ptr<Trainer> make_scene_trainer() { return std::make_unique<SceneTrainer>(); }

}  // namespace facedir
