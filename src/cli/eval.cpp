#include <algorithm>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/model_options.hpp"
#include "model/tensor_file.hpp"
#include "report/html_report.hpp"
#include "report/plot.hpp"
#include "report/training_summary.hpp"
#include "system/parallel.hpp"
#include "training/classifier_training.hpp"

namespace facedir {
namespace {

class Eval : public Command {
 public:
  void declare(Options& options) override {
    options.custom("model", "M",
                   std::string(kModelHelp) + "; give several to compare them (default: general)",
                   [this](const std::string& name) { names_.push_back(name); });
    options.group(search_option_, [&] { search_.declare_search(options); });
    options.value("format", "F", format_, "the figures as");
    options.value("report", "DIR", report_,
                  "also write index.html, curves.svg and history.csv here");
    options.custom("split", "PART", "a table's train, validation, test or all rows (default: test)",
                   [this](const std::string& text) {
                     takes_all_ = text == "all";
                     if (!takes_all_) part_ = named<Part>(text);
                   });
    options.value("folds", "N", folds_, "cross-validate M's recipe over N groups of people",
                  {2, 1000});
    options.value("threads", "N", threads_, "threads", {1, 1024});
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    if (folds_ && search_option_) {
      throw UsageError("--folds finds faces as train does, so --{} does not apply",
                       *search_option_);
    }
    if (names_.empty() && arguments.size() > 1)
      throw UsageError("eval has no use for '{}'", arguments[1]);
    if (names_.empty()) names_ = {"general"};
    names_.insert(names_.end(), arguments.begin() + 1, arguments.end());  // as from --model seed*
    std::vector<std::unique_ptr<Recogniser>> recognisers;
    for (const std::string& name : names_) {
      search_.model = name;
      recognisers.push_back(search_.load());
    }
    std::vector<Model> models;
    std::vector<Metrics> all;
    for (const auto& recogniser : recognisers) {
      Metrics& metrics = all.emplace_back(Metrics{names_[models.size()], arguments[0]});
      const Model& model = models.emplace_back(recogniser->model());
      const Dataset data =
          choose_rows(load_dataset(arguments[0], task_of(model)), model, metrics.notes);
      prepare_report(data.source);
      measure(metrics, answer(data, *recogniser, metrics.notes), model);
    }
    print_figures(all, models);
    if (!report_.empty()) {
      write_file(report_ / "index.html", html_report(all, models));
      write_file(report_ / "curves.svg", to_svg(error_curves(histories_of(all, models))));
      write_file(report_ / "history.csv", history_csv(histories_of(all, models)));
      say(fmt::format("wrote {}", (report_ / "index.html").string()));
    }
    for (const std::string& error : all[0].errors) say("facedir: " + error);
    return all[0].errors.empty() ? ExitStatus::done : ExitStatus::failed;
  }

 private:
  void print_figures(const std::vector<Metrics>& all, const std::vector<Model>& models) const {
    if (format_ == Document::text) {
      for (const Metrics& metrics : all)
        print(metrics_text(metrics) + (all.size() > 1 ? "\n" : ""));
      if (all.size() > 1) print(aligned(comparison_table(all, models), true));
      return;
    }
    auto list = nlohmann::ordered_json::array();
    for (const Metrics& metrics : all) list.push_back(metrics_json(metrics));
    print(json_text(all.size() > 1 ? list : list[0], 2) + '\n');
  }

  Dataset choose_rows(Dataset data, const Model& model, std::vector<std::string>& notes) const {
    if (const std::string skipped = describe(data.skipped); !skipped.empty()) {
      notes.push_back(skipped.substr(2));
    }
    if (!takes_all_) {
      const Part part = part_.value_or(Part::test);
      Dataset chosen = data.only(part);
      if (chosen.samples.empty() && part_) {
        throw Error("{} has no '{}' rows", data.source.string(), name_of(part));
      }
      if (!chosen.samples.empty() && chosen.samples.size() < data.samples.size()) {
        notes.push_back(fmt::format("only the {} rows; {} others are left out (see --split)",
                                    name_of(part), data.samples.size() - chosen.samples.size()));
        data = std::move(chosen);
      }
    }
    const std::vector<std::string> labels = data.classes();
    if (!folds_ && !labels.empty() &&
        std::ranges::find_first_of(labels, model.classes) == labels.end()) {
      throw Error("the model has none of the labels in {}: they are {}, and it knows {}",
                  data.source.string(), fmt::join(labels, ", "), fmt::join(model.classes, ", "));
    }
    return data;
  }

  void prepare_report(const Path& data) const {
    if (report_.empty()) return;
    make_folder(report_);
    for (const auto& [name, kind] : {std::pair{"index.html", OutputKind::report},
                                     {"curves.svg", OutputKind::plot},
                                     {"history.csv", OutputKind::history}}) {
      require_apart(report_ / name, data);
      for (const std::string& model : names_) require_apart(report_ / name, model);
      require_replaceable(report_ / name, kind);
      require_writable(report_ / name);
    }
  }

  Evaluation answer(const Dataset& data, const Recogniser& recogniser,
                    std::vector<std::string>& notes) const {
    ProgressBar bar;
    const auto progress = [&](std::size_t done, std::size_t total) {
      bar.show(done, total, folds_ ? "folds" : "pictures");
    };
    if (!folds_) return evaluate(data, recogniser, threads_, progress);
    notes.push_back(fmt::format(
        "cross-validation by person: {} new networks, trained as this model was", *folds_));
    return {cross_validate(data, recogniser.model(), *folds_, threads_, progress)};
  }

  std::vector<std::string> names_;
  ModelOptions search_;
  std::optional<std::string> search_option_;  // one that was given
  Document format_ = Document::text;
  Path report_;
  std::optional<Part> part_;
  bool takes_all_ = false;
  std::optional<int> folds_;
  int threads_ = available_threads();
};

}  // namespace

CommandInfo eval_command() {
  return {"eval",
          "DATA",
          1,
          SIZE_MAX,
          "Measure a model on labelled pictures.\n"
          "DATA is as for train. A picture that is unreadable or shows no face counts as wrong.",
          "facedir eval all_test2.list --model classic --report report/\n"
          "facedir eval all_test2.list --model three.model thirty.model --report report/\n"
          "facedir eval datasets/cmu --model classic --folds 5",
          make_command<Eval>};
}

}  // namespace facedir
