#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/error.hpp"
#include "base/names.hpp"
#include "face/verdict.hpp"
#include "media/picture_formats.hpp"
#include "training/classifier_training.hpp"
#include "training/sample_picture.hpp"

namespace facedir {
namespace {

template <typename... Values>
void tell(const TrainingObserver& observer, fmt::format_string<Values...> format,
          Values&&... values) {
  if (observer.note) observer.note(fmt::format(format, std::forward<Values>(values)...));
}

void tell_some(const TrainingObserver& observer, const std::vector<std::string>& messages) {
  constexpr std::size_t kMost = 20;
  for (const std::string& message : std::span(messages).first(std::min(messages.size(), kMost))) {
    tell(observer, "{}", message);
  }
  if (messages.size() > kMost) tell(observer, "and likewise for {} more", messages.size() - kMost);
}

Dataset load_labelled(const std::vector<Path>& sources, const DataChoices& choices,
                      const TrainingObserver& observer) {
  Dataset data = load_datasets(sources, choices.task);
  const std::string name = data.source.string();
  if (choices.uses_angles) {
    if (choices.task != Task::direction) throw UsageError("angles can only teach the direction");
    bool has_angles = false;
    for (Sample& sample : data.samples) {
      const std::optional<Rotation> rotation = rotation_of(sample);
      has_angles = has_angles || rotation;
      if (!sample.label.empty()) {
        sample.angles.reset();  // a direction is believed over them
      } else if (rotation) {
        sample.label = direction_of(*rotation);
      }
    }
    if (!has_angles) throw Error("no row of {} has a yaw and a pitch", name);
  }
  const bool has_parts = data.has_parts();
  const auto unusable = std::erase_if(data.samples, [&](const Sample& sample) {
    return sample.label.empty() || sample.is_ignored || (has_parts && !sample.part);
  });
  if (data.samples.empty())
    throw Error("no row of {} has a direction; --angles learns from angles", name);
  tell(observer, "{}: {} pictures{}", name, data.samples.size(), describe(data.skipped));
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
                sample.path.string(),
                set.input() == Input::face ? " in which a face was found" : "");
  }
}

// At most one of two labels for one face is right, and nothing tells which.
void drop_contradictions(EncodedSet& set, const TrainingObserver& observer) {
  std::map<std::pair<std::uint64_t, std::array<float, 2>>, std::vector<std::size_t>> copies;
  for (std::size_t row = 0; row < set.fingerprints.size(); ++row) {
    const Box box = set.data.samples[row].box.value_or(Box{});
    copies[{set.fingerprints[row], {box.x, box.y}}].push_back(row);
  }
  std::vector<std::string> messages;
  for (const auto& [picture, rows] : copies) {
    const Sample& first = set.data.samples[rows[0]];
    const auto other = std::ranges::find_if(
        rows, [&](std::size_t row) { return set.data.samples[row].label != first.label; });
    if (other == rows.end()) continue;
    const Sample& second = set.data.samples[*other];
    messages.push_back(
        fmt::format("the same picture has two labels, so it is left out: '{}' as {} and '{}' as {}",
                    first.label, first.path.string(), second.label, second.path.string()));
    for (const std::size_t row : rows) set.data.samples[row].part.reset();
  }
  tell_some(observer, messages);
  if (!messages.empty() && !set.data.has_parts()) throw Error("every picture has two labels");
}

// A picture on both sides makes the figures look better than they are. Where we divided the data,
// its copies join the first. Where the user did, a few strays stay only in the part that is held
// back furthest, but more than that is a mistake which only they can mend.
void keep_copies_together(EncodedSet& set, const std::set<Part>& our_parts,
                          const TrainingObserver& observer) {
  std::map<std::uint64_t, std::vector<Sample*>> pictures;
  for (std::size_t index = 0; index < set.fingerprints.size(); ++index) {
    if (set.data.samples[index].part)
      pictures[set.fingerprints[index]].push_back(&set.data.samples[index]);
  }
  std::vector<std::string> copies;
  std::vector<std::string> strays;
  for (const auto& [print, rows] : pictures) {
    const auto [least, most] = std::ranges::minmax(rows, {}, &Sample::part);
    if (least->part == most->part) continue;
    const Part kept = *most->part;
    const bool is_ours = our_parts.contains(*least->part) && our_parts.contains(kept);
    if (is_ours) {
      copies.push_back(
          fmt::format("{} has copies, which are kept in its part", rows[0]->path.string()));
    } else {
      strays.push_back(fmt::format("the same picture is in both {} and {}: {} and {}",
                                   name_of(*least->part), name_of(kept), least->path.string(),
                                   most->path.string()));
    }
    for (Sample* row : rows) {
      if (is_ours) row->part = rows[0]->part;
      if (!is_ours && row->part != kept) row->part.reset();
    }
  }
  if (100 * strays.size() > pictures.size()) throw Error("{}", strays[0]);
  for (std::string& stray : strays) stray += "; the first is left out";
  tell_some(observer, copies);
  tell_some(observer, strays);
}

// Returns the parts that were divided here and not by the user.
std::set<Part> divide(Dataset& data, const DataChoices& choices, std::uint64_t seed,
                      const TrainingObserver& observer) {
  if (!choices.validation.empty()) {
    if (choices.split) throw UsageError("--validation leaves nothing for --split to divide");
    data = as_part(std::move(data), Part::train);
    const Dataset validation =
        as_part(load_labelled({choices.validation}, choices, observer), Part::validation);
    data.samples.insert(data.samples.end(), validation.samples.begin(), validation.samples.end());
    return {};
  }
  const SplitBy by = suitable_split(data, choices);
  if (!data.has_parts() || choices.split) {
    assign_parts(data, by, true, seed);
    tell(observer, "split by {}", name_of(by));
    return {Part::train, Part::validation, Part::test};
  }
  if (!data.only(Part::validation).samples.empty()) return {};
  Dataset training = as_part(data, Part::train);
  assign_parts(training, by, false, seed);
  std::erase_if(data.samples, [](const Sample& sample) { return sample.part == Part::train; });
  data.samples.insert(data.samples.begin(), training.samples.begin(), training.samples.end());
  tell(observer, "there is no validation part, so a fifth of the training part is one, by {}",
       name_of(by));
  return {Part::train, Part::validation};
}

EncodedSet encode_suitably(const Dataset& data, const DataChoices& choices,
                           const RecipeChoices& recipe, const TrainingObserver& observer) {
  const bool is_classic = data.is_cmu() || recipe.name == RecipeName::book;
  const Encoding encoding =
      recipe.base != nullptr
          ? recipe.base->main().encoding
          : encoding_for(choices.input.value_or(is_classic ? Input::frame : Input::face));
  if (choices.input && choices.input != input_of(encoding)) {
    throw UsageError("the model to start from has the input '{}'", name_of(input_of(encoding)));
  }
  EncodedSet set = encode_set(data, encoding, choices.threads, observer.reading);
  const auto faceless = std::ranges::count(set.has_input, 0);
  if (!choices.input && recipe.base == nullptr && 2 * faceless > std::ssize(data.samples)) {
    tell(observer, "most of the pictures show no face, so the network sees the whole frame");
    return encode_set(data, kFrameEncoding, choices.threads, observer.reading);
  }
  std::vector<std::string> messages;
  for (std::size_t index = 0; index < data.samples.size(); ++index) {
    if (set.has_input[index] == 0)
      messages.push_back("no face found in " + data.samples[index].path.string());
  }
  tell_some(observer, messages);
  return set;
}

}  // namespace

void require_safe_output(const Path& output, OutputKind kind, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) require_apart(output, input);
  if (is_picture_file(output)) {
    throw Error("not writing {}: that is a picture's name, and may be an input", output.string());
  }
  require_replaceable(output, kind);
  require_writable(output);
}

EncodedSet prepare_data(const DataChoices& choices, const RecipeChoices& recipe,
                        const TrainingObserver& observer) {
  Dataset data = load_labelled(choices.data, choices, observer);
  const std::set<Part> our_parts = divide(data, choices, recipe.seed, observer);
  EncodedSet set = encode_suitably(data, choices, recipe, observer);
  set.uses_angles = choices.uses_angles;
  drop_contradictions(set, observer);
  keep_copies_together(set, our_parts, observer);
  require_classes(set);
  return set;
}

}  // namespace facedir
