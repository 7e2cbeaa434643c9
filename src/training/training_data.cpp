#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/names.hpp"
#include "media/picture_formats.hpp"
#include "training/classifier_training.hpp"

namespace facedir {
namespace {

template <typename... Values>
void tell(const TrainingObserver& observer, fmt::format_string<Values...> format,
          Values&&... values) {
  if (observer.note) observer.note(fmt::format(format, std::forward<Values>(values)...));
}

Dataset load_labelled(const Path& source, Task task, const TrainingObserver& observer) {
  Dataset data = load_dataset(source, task);
  const bool has_parts = data.has_parts();
  const auto unusable = std::erase_if(data.samples, [&](const Sample& sample) {
    return sample.label.empty() || (has_parts && !sample.part);
  });
  if (data.samples.empty()) throw Error("no row of {} has a direction", source.string());
  tell(observer, "{}: {} pictures{}", source.string(), data.samples.size(), describe(data.skipped));
  if (unusable > 0) tell(observer, "left out {} rows without a direction or a split", unusable);
  return data;
}

// `data` with all of its usable samples in one part: a table's own test rows are never used.
Dataset as_part(Dataset data, Part part) {
  if (data.has_parts()) data = data.only(part);
  if (data.samples.empty()) throw Error("{} has no '{}' rows", data.source.string(), name_of(part));
  for (Sample& sample : data.samples) sample.part = part;
  return data;
}

SplitBy suitable_split(const Dataset& data, const DataChoices& choices) {
  if (choices.task == Task::person && choices.split == SplitBy::person) {
    throw UsageError("a network cannot name people it has never seen: split by picture");
  }
  if (choices.split) return *choices.split;
  // A network could pass these by knowing the person's other pictures.
  if (choices.task == Task::sunglasses || choices.task == Task::expression) return SplitBy::person;
  return is_recording(data) ? SplitBy::time : SplitBy::picture;
}

void require_classes(const EncodedSet& set) {
  const std::vector<std::string> classes = set.data.classes();
  if (classes.size() < 2) {
    throw Error("{} has the single class '{}'; training needs at least two",
                set.data.source.string(), classes.front());
  }
  std::set<std::string> learned;
  for (const int row : set.rows(Part::train)) learned.insert(set.data.samples[row].label);
  for (const Sample& sample : set.data.samples) {
    if (learned.contains(sample.label)) continue;
    throw Error("the class '{}', as of {}, has no training picture{}", sample.label,
                sample.path.string(), set.input == Input::face ? " in which a face was found" : "");
  }
}

// A picture on both sides makes the figures look better than they are. Where we divided the data,
// its copies join the first; where the user did, only they know which side it belongs on.
void keep_copies_together(EncodedSet& set, bool is_our_split, const TrainingObserver& observer) {
  std::map<std::uint64_t, const Sample*> firsts;
  int moved = 0;
  for (std::size_t index = 0; index < set.fingerprints.size(); ++index) {
    Sample& sample = set.data.samples[index];
    const Sample& first = *firsts.try_emplace(set.fingerprints[index], &sample).first->second;
    if (first.part == sample.part) continue;
    const std::string message =
        fmt::format("the same picture is in both {} and {}: {} and {}", name_of(*first.part),
                    name_of(*sample.part), first.path.string(), sample.path.string());
    if (!is_our_split) throw Error("{}", message);
    if (moved++ == 0) {
      tell(observer, "{} is a copy of {}", sample.path.string(), first.path.string());
    }
    sample.part = first.part;
  }
  if (moved > 0) tell(observer, "kept {} copies in the same part as their originals", moved);
}

EncodedSet encode_suitably(const Dataset& data, const DataChoices& choices,
                           const RecipeChoices& recipe, const TrainingObserver& observer) {
  const bool is_classic = data.is_cmu() || recipe.name == RecipeName::book;
  const Input input = choices.input.value_or(is_classic ? Input::frame : Input::face);
  EncodedSet set = encode_set(data, input, choices.threads, observer.reading);
  const auto faceless = std::ranges::count(set.has_input, 0);
  if (!choices.input && 2 * faceless > std::ssize(data.samples)) {
    tell(observer, "most of the pictures show no face, so the network sees the whole frame");
    return encode_set(data, Input::frame, choices.threads, observer.reading);
  }
  for (std::size_t index = 0; index < data.samples.size(); ++index) {
    if (set.has_input[index] != 0) continue;
    tell(observer, "no face found in {}", data.samples[index].path.string());
  }
  return set;
}

}  // namespace

void require_safe_output(const Path& output, OutputKind kind, const DataChoices& choices) {
  require_apart(output, choices.data);
  require_apart(output, choices.validation);
  if (is_picture_file(output)) {
    throw Error("not writing {}: that is a picture's name, and may be an input", output.string());
  }
  require_replaceable(output, kind);
  require_writable(output);
}

EncodedSet prepare_data(const DataChoices& choices, const RecipeChoices& recipe,
                        const TrainingObserver& observer) {
  Dataset data = load_labelled(choices.data, choices.task, observer);
  const bool is_our_split = choices.validation.empty() && (!data.has_parts() || choices.split);
  if (!choices.validation.empty()) {
    data = as_part(std::move(data), Part::train);
    const Dataset validation =
        as_part(load_labelled(choices.validation, choices.task, observer), Part::validation);
    data.samples.insert(data.samples.end(), validation.samples.begin(), validation.samples.end());
  } else if (is_our_split) {
    const SplitBy by = suitable_split(data, choices);
    assign_parts(data, by, true, recipe.seed);
    tell(observer, "split by {}", name_of(by));
  }
  EncodedSet set = encode_suitably(data, choices, recipe, observer);
  keep_copies_together(set, is_our_split, observer);
  require_classes(set);
  return set;
}

}  // namespace facedir
