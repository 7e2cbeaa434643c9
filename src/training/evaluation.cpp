#include "training/evaluation.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/error.hpp"
#include "learn/input_encoder.hpp"
#include "system/parallel.hpp"
#include "training/classifier_training.hpp"
#include "training/sample_picture.hpp"

namespace facedir {
namespace {

Novelty novelty_of(const Model& model, const Sample& sample, std::uint64_t print) {
  if (std::ranges::binary_search(model.pictures, print)) return Novelty::seen_picture;
  if (sample.person.empty()) return Novelty::new_picture;
  const bool is_known = std::ranges::binary_search(model.people, sample.person);
  return is_known ? Novelty::seen_person : Novelty::new_person;
}

// One search answers for all the rows of a picture.
Evaluation evaluate_picture(const std::vector<const Sample*>& rows, const Recogniser& recogniser,
                            Recogniser::Scratch& scratch) {
  constexpr float kMostFalseOverlap = 0.2F;
  const Sample& first = *rows.front();
  const std::optional<Locator>& locator = recogniser.locator();
  std::optional<SamplePicture> read;
  std::string error;
  std::vector<Pose> poses;
  try {
    read = read_sample(first, recogniser.enough_pixels(), recogniser.model().fingerprint_scheme);
    if (locator)
      poses = locator->search(read->view(), locator->min_face(read->view()), scratch.locator);
  } catch (const Error& failure) {
    error = failure.what();
  }
  const float reduction = read ? read->picture.reduction : 1;
  const float asked = locator ? locator->options().min_face : 0;

  Evaluation result;
  for (const Sample* row : rows) {
    if (row->is_exhaustive && !row->box && locator) continue;  // there is no face to find
    const std::uint64_t print = read ? read->fingerprint : 0;
    Outcome outcome{*row, std::nullopt, error, novelty_of(recogniser.model(), *row, print)};
    const auto box = read ? read->box_of(*row) : std::nullopt;
    if (read && box) outcome.size = std::sqrt(box->area()) / read->view().bounds().size();
    const bool is_tiny =
        row->is_exhaustive && read && box && outcome.size < (asked > 0 ? asked : kCountedSize);
    if (row->is_ignored || is_tiny) {
      ++result.passed_over;
      continue;
    }
    if (read && !locator) outcome.face = recogniser.recognise(read->view(), scratch).front();
    if (const std::optional<Pose> pose = labelled_face(poses, box)) {
      outcome.face = recogniser.describe(read->view(), *pose, scratch);
      outcome.face->box = pose->box.scaled(reduction);
    }
    result.outcomes.push_back(std::move(outcome));
  }
  if (!first.is_exhaustive || !locator) return result;
  FalseFaces& extra = result.false_faces.emplace_back(FalseFaces{first, {}, error});
  for (const Pose& pose : poses) {
    const Box box = pose.box.scaled(reduction);
    const auto is_its_row = [&](const Sample* row) {
      return row->box && overlap(box, *row->box) > kMostFalseOverlap;
    };
    if (std::ranges::none_of(rows, is_its_row)) extra.boxes.push_back(box);
  }
  return result;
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

Evaluation evaluate(const Dataset& data, const Recogniser& recogniser, int threads,
                    const CountCallback& progress) {
  const std::vector<std::vector<std::size_t>> pictures = data.by_picture();
  std::vector<Evaluation> parts(pictures.size());
  std::vector<Recogniser::Scratch> scratches(threads);
  std::atomic<std::size_t> done = 0;
  parallel_for(pictures.size(), threads, [&](std::size_t index, int thread) {
    std::vector<const Sample*> rows;
    for (const std::size_t row : pictures[index]) rows.push_back(&data.samples[row]);
    parts[index] = evaluate_picture(rows, recogniser, scratches[thread]);
    if (progress) progress(++done, pictures.size());
  });
  Evaluation all;
  for (Evaluation& part : parts) {
    std::ranges::move(part.outcomes, std::back_inserter(all.outcomes));
    std::ranges::move(part.false_faces, std::back_inserter(all.false_faces));
    all.passed_over += part.passed_over;
  }
  return all;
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
  const EncodedSet all = encode_set(std::move(data), model.main().encoding, threads);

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
