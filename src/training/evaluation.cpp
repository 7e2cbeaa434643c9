#include "training/evaluation.hpp"

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "learn/input_encoder.hpp"
#include "system/parallel.hpp"
#include "training/classifier_training.hpp"
#include "training/sample_picture.hpp"

namespace facedir {
namespace {

std::optional<Detection> answer_for(const SamplePicture& sample, const Recogniser& recogniser,
                                    Recogniser::Scratch& scratch) {
  if (!recogniser.locator()) return recogniser.recognise(sample.view(), scratch).front();
  const std::optional<Pose> pose =
      locate_labelled(*recogniser.locator(), sample.view(), sample.box, scratch.locator);
  if (!pose) return std::nullopt;
  Detection face = recogniser.describe(sample.view(), *pose, scratch);
  face.box = pose->box.scaled(sample.picture.reduction);
  return face;
}

Novelty novelty_of(const Model& model, const Sample& sample, std::uint64_t print) {
  if (std::ranges::binary_search(model.pictures, print)) return Novelty::seen_picture;
  if (sample.person.empty()) return Novelty::new_picture;
  const bool is_known = std::ranges::binary_search(model.people, sample.person);
  return is_known ? Novelty::seen_person : Novelty::new_person;
}

}  // namespace

std::string Outcome::answer() const {
  if (face) return face->direction;
  return error.empty() ? "no face" : "unreadable";
}

std::string Outcome::verdict() const {
  if (!face) return sample.label.empty() ? answer() : sample.label + ", " + answer();
  return fmt::format("{} read as {} (confidence {:.2f})", sample.label, answer(), face->confidence);
}

std::vector<Outcome> evaluate(const Dataset& data, const Recogniser& recogniser, int threads,
                              const CountCallback& progress) {
  std::vector<Outcome> outcomes(data.samples.size());
  std::vector<Recogniser::Scratch> scratches(threads);
  std::atomic<std::size_t> done = 0;
  parallel_for(outcomes.size(), threads, [&](std::size_t index, int thread) {
    Outcome& outcome = outcomes[index];
    const Sample& sample = outcome.sample = data.samples[index];
    outcome.novelty = novelty_of(recogniser.model(), sample, fingerprint(sample.path, ""));
    try {
      const SamplePicture picture = read_sample(sample, recogniser.enough_pixels());
      outcome.novelty = novelty_of(recogniser.model(), sample, picture.fingerprint);
      outcome.face = answer_for(picture, recogniser, scratches[thread]);
    } catch (const Error& failure) {
      outcome.error = failure.what();
    }
    if (progress) progress(++done, outcomes.size());
  });
  return outcomes;
}

std::vector<Outcome> cross_validate(Dataset data, const Model& model, int folds, int threads,
                                    const CountCallback& progress) {
  const Task task = task_of(model);
  if (!model.networks.contains("classifier") || task == Task::person) {
    throw UsageError(
        "cross-validation by person retrains a 960-input model, such as classic, and "
        "cannot teach it to name people");
  }
  const RecipeChoices choices = choices_from_settings(model.main().settings);
  for (const Sample& sample : data.samples) {
    if (sample.label.empty()) throw Error("{} has no label to learn from", sample.path.string());
  }
  const std::vector<int> fold_of = folds_by_person(data, folds, choices.seed);
  // Validation pictures come from the training people, so that none of those is lost to training.
  assign_parts(data, SplitBy::picture, false, choices.seed);
  const Input input = model.kind == ModelKind::face_crop ? Input::face : Input::frame;
  const EncodedSet all = encode_set(std::move(data), input, threads);

  std::vector<Outcome> outcomes(fold_of.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(folds, threads, [&](std::size_t fold) {
    EncodedSet set = all;
    for (std::size_t row = 0; row < fold_of.size(); ++row) {
      if (std::cmp_equal(fold_of[row], fold)) set.data.samples[row].part = Part::test;
    }
    const Model trained = train_classifier(set, task, choices).model;
    const Classifier classifier(trained);
    Classifier::Scratch scratch;
    for (int row = 0; row < std::ssize(fold_of); ++row) {
      const Sample& sample = set.data.samples[row];
      if (sample.part != Part::test) continue;
      outcomes[row] = {sample, std::nullopt, "",
                       novelty_of(trained, sample, set.fingerprints[row])};
      if (set.has_input[row] == 0) continue;
      outcomes[row].face = classifier.classify(set.inputs.row(row).data(), scratch);
    }
    if (progress) progress(++done, folds);
  });
  return outcomes;
}

}  // namespace facedir
