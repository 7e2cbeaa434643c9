#include "report/model_description.hpp"

#include "base/names.hpp"
#include "base/text.hpp"
#include "model/tensor_file.hpp"
#include "report/training_summary.hpp"

namespace facedir {
namespace {

nlohmann::ordered_json network_json(const TrainedNetwork& trained) {
  const History& history = trained.history;
  nlohmann::ordered_json entry{{"layers", trained.network.widths()},
                               {"weights", trained.network.weight_count()},
                               {"multiply_adds", trained.network.multiply_adds()},
                               {"epochs_run", history.epochs.size()},
                               {"best_epoch", history.best_epoch},
                               {"stop_reason", name_of(history.stop_reason)},
                               {"validation_accuracy", nullptr},
                               {"training", nlohmann::json::parse(trained.settings)},
                               {"structure", describe(trained.network)}};
  if (const auto score = history.best_score()) {
    entry["validation_accuracy"] = tidy(static_cast<float>(score->accuracy));
  }
  return entry;
}

}  // namespace

std::string model_text(const Model& model, const std::string& name) {
  std::string text;
  const auto line = [&](const std::string& key, const std::string& value) {
    text += printable(fmt::format("{:<16}{}", key, value)) + '\n';
  };
  line("model",
       fmt::format("{} ({}, format version {})", name, name_of(model.kind), model.format_version));
  line("input", encoding_of(model));
  line("classes", fmt::format("{}", fmt::join(model.classes, ", ")));
  line("uncertain", fmt::format("below a confidence of {:.3f}", model.min_confidence));
  if (model.kind == ModelKind::whole_frame) {
    const Familiarity& limits = model.familiarity;
    line("", fmt::format("or a likeness of {:.2f} to its prototypes, or outside a brightness of "
                         "{:.2f} to {:.2f}",
                         limits.min_likeness, limits.min_brightness, limits.max_brightness));
  }
  line("has seen",
       fmt::format("{} pictures, {} named people", model.pictures.size() / model.fingerprint_words,
                   model.people.size()));
  for (const auto& [network_name, trained] : model.networks) {
    const History& history = trained.history;
    text += '\n';
    line(network_name, outline(trained.network));
    line("  size", fmt::format("{} weights, {} multiply-adds", trained.network.weight_count(),
                               trained.network.multiply_adds()));
    if (history.epochs.empty()) continue;
    line("  epochs", fmt::format("{} run, best {}, stopped by {}", history.epochs.size(),
                                 history.best_epoch, name_of(history.stop_reason)));
    if (const auto score = history.best_score()) {
      line("  validation",
           fmt::format("error {:.4f}, {:.1f}% right", score->error, 100 * score->accuracy));
    }
    const nlohmann::json settings = nlohmann::json::parse(trained.settings);
    std::string heading = "  settings";
    for (const auto& [key, value] : settings.items()) {
      line(std::exchange(heading, ""),
           key + ": " + (value.is_string() ? value.get<std::string>() : json_text(value)));
    }
  }
  return text;
}

std::string model_json(const Model& model, const std::string& name) {
  nlohmann::ordered_json description{
      {"model", name},
      {"format_version", model.format_version},
      {"kind", name_of(model.kind)},
      {"encoding", encoding_of(model)},
      {"classes", model.classes},
      {"min_confidence", tidy(model.min_confidence)},
      {"pictures_seen", model.pictures.size() / model.fingerprint_words},
      {"people_seen", model.people.size()}};
  description.update(network_json(model.main()));
  for (const auto& [network_name, trained] : model.networks) {
    description["networks"][network_name] = network_json(trained);
  }
  return json_text(description, 2) + '\n';
}

}  // namespace facedir
