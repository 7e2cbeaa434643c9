#include "training/classifier_training.hpp"

#include <algorithm>
#include <set>

#include "face/classifier.hpp"

namespace facedir {
namespace {

LabelledInputs inputs_of(const EncodedSet& set, Part part,
                         const std::vector<std::string>& classes) {
  const std::vector<int> rows = set.rows(part);
  LabelledInputs result{set.inputs(rows, Eigen::all), {}};
  for (const int row : rows) {
    const auto found = std::ranges::find(classes, set.data.samples[row].label);
    result.labels.push_back(static_cast<int>(found - classes.begin()));
  }
  return result;
}

void record_what_was_seen(Model& model, const EncodedSet& set) {
  std::set<std::string> people;
  std::set<std::uint64_t> pictures;
  for (const Part part : {Part::train, Part::validation}) {
    for (const int row : set.rows(part)) {
      people.insert(set.data.samples[row].person);
      pictures.insert(set.fingerprints[row]);
    }
  }
  people.erase("");
  model.people.assign(people.begin(), people.end());
  model.pictures.assign(pictures.begin(), pictures.end());
}

}  // namespace

TrainedClassifier train_classifier(const EncodedSet& set, Task task, const RecipeChoices& choices,
                                   const TrainingObserver& observer) {
  const std::vector<std::string> classes = set.data.classes();
  TrainedClassifier trained =
      learn_classifier({set.input, task, classes, inputs_of(set, Part::train, classes),
                        inputs_of(set, Part::validation, classes)},
                       choices, {observer.start, observer.epoch});
  record_what_was_seen(trained.model, set);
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
