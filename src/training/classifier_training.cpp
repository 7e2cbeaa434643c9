#include "training/classifier_training.hpp"

#include <algorithm>
#include <map>

#include "base/names.hpp"
#include "face/classifier.hpp"
#include "face/verdict.hpp"
#include "training/sample_picture.hpp"

namespace facedir {
namespace {

// The scores that its angles give, if it has any.
Row soft_label(const Sample& sample, int label, const std::vector<std::string>& classes) {
  Row shares = Row::Unit(std::ssize(classes), label);
  const std::optional<Rotation> rotation = rotation_of(sample);
  if (!rotation) return shares;
  const std::vector<float> scores = direction_scores(bearing_of(*rotation));
  for (int index = 0; index < shares.size(); ++index) {
    const auto direction = from_name<Direction>(classes[index]);
    shares[index] = direction ? scores[static_cast<std::size_t>(*direction)] : 0;
  }
  return shares / shares.sum();
}

LabelledInputs inputs_of(const EncodedSet& set, Part part,
                         const std::vector<std::string>& classes) {
  const std::vector<int> rows = set.rows(part);
  LabelledInputs result{set.inputs(rows, Eigen::all)};
  if (set.uses_angles) result.shares.resize(std::ssize(rows), std::ssize(classes));
  std::map<std::string, int> sources;
  for (int at = 0; at < std::ssize(rows); ++at) {
    const Sample& sample = set.data.samples[rows[at]];
    const auto label = static_cast<int>(std::ranges::find(classes, sample.label) - classes.begin());
    result.labels.push_back(label);
    if (!set.uses_angles) continue;
    result.shares.row(at) = soft_label(sample, label, classes);
    result.sources.push_back(sources.try_emplace(sample.set, sources.size()).first->second);
  }
  return result;
}

// A model that goes on learning keeps its classes, unless the data brings new ones.
std::vector<std::string> classes_for(const Dataset& data, const Model* base) {
  const std::vector<std::string> classes = data.classes();
  const auto is_known = [&](const std::string& name) {
    return std::ranges::count(base->classes, name) > 0;
  };
  return base != nullptr && std::ranges::all_of(classes, is_known) ? base->classes : classes;
}

}  // namespace

TrainedClassifier train_classifier(const EncodedSet& set, Task task, const RecipeChoices& choices,
                                   const TrainingObserver& observer) {
  const std::vector<std::string> classes = classes_for(set.data, choices.base);
  TrainedClassifier trained =
      learn_classifier({set.encoding, task, classes, inputs_of(set, Part::train, classes),
                        inputs_of(set, Part::validation, classes)},
                       choices, observer.learning);
  std::vector<std::string> people;
  std::vector<std::uint64_t> pictures;
  for (const Part part : {Part::train, Part::validation}) {
    for (const int row : set.rows(part)) {
      people.push_back(set.data.samples[row].person);
      pictures.push_back(set.fingerprints[row]);
    }
  }
  record_what_was_seen(trained.model, std::move(people), std::move(pictures), choices.base);
  return trained;
}

std::pair<int, int> count_right(const Model& model, const EncodedSet& set, Part part) {
  const Classifier classifier(model);
  Classifier::Scratch scratch;
  const auto right = std::ranges::count_if(set.rows(part), [&](int row) {
    return classifier.classify(set.inputs.row(row).data(), scratch).direction ==
           set.data.samples[row].label;
  });
  return {right, std::ranges::count(set.data.samples, part, &Sample::part)};
}

}  // namespace facedir
