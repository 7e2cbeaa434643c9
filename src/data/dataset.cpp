#include "data/dataset.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/error.hpp"
#include "base/names.hpp"
#include "data/cmu.hpp"
#include "data/folder_walk.hpp"
#include "data/listed_paths.hpp"
#include "data/table.hpp"
#include "media/picture.hpp"
#include "model/model.hpp"

namespace facedir {
namespace {

bool has_cmu_name(const Sample& sample) { return parse_cmu_name(sample.path).has_value(); }

// The scales are one picture, and counting them apart would leak training pictures into tests.
void keep_largest_scales(Dataset& dataset) {
  std::map<std::string, int> least;
  for (const Sample& sample : dataset.samples) {
    if (const auto name = parse_cmu_name(sample.path)) {
      int& reduction = least.try_emplace(name->picture(), name->reduction).first->second;
      reduction = std::min(reduction, name->reduction);
    }
  }
  dataset.skipped.scales +=
      static_cast<int>(std::erase_if(dataset.samples, [&](const auto& sample) {
        const auto name = parse_cmu_name(sample.path);
        return name && name->reduction != least[name->picture()];
      }));
}

// In a CMU tree the folders are people or scales, and the names hold the labels. Folders that are
// named otherwise are classes, even of CMU pictures.
bool is_cmu_tree(const Dataset& dataset) {
  const auto in_cmu_place = [&](const Sample& sample) {
    const auto name = parse_cmu_name(sample.path);
    return name && (sample.label.empty() || sample.label.starts_with("faces") ||
                    lower_case(sample.path.parent_path().filename().string()) == name->person);
  };
  return 2 * std::ranges::count_if(dataset.samples, in_cmu_place) > std::ssize(dataset.samples);
}

void require_filled_classes(const Dataset& dataset) {
  const std::vector<std::string> filled = dataset.classes();
  for (const auto& entry : std::filesystem::directory_iterator(dataset.source)) {
    const std::string name = entry.path().filename().string();
    std::error_code ignored;
    if (entry.is_directory(ignored) && !entry.is_symlink() && !is_hidden(name) &&
        std::ranges::find(filled, name) == filled.end()) {
      throw Error("the class folder {} holds no pictures", entry.path().string());
    }
  }
}

void load_folder(Dataset& dataset, Task task) {
  const auto root_depth = std::ranges::distance(dataset.source / "file");
  FolderWalk walk(dataset.source);
  while (const auto path = walk.next()) {
    if (lower_extension(*path) == ".bad") {
      ++dataset.skipped.bad;
    } else if (is_picture_file(*path) || is_directory(*path)) {
      Sample& sample = dataset.samples.emplace_back();
      sample.path = *path;
      if (std::ranges::distance(*path) > root_depth) {
        sample.label = *std::next(path->begin(), root_depth - 1);
      }
    } else {
      ++dataset.skipped.other;
    }
  }
  const bool is_tree = is_cmu_tree(dataset);
  const auto strays = std::erase_if(dataset.samples, [&](const Sample& sample) {
    return is_tree ? !has_cmu_name(sample) : sample.label.empty();
  });
  dataset.skipped.other += walk.hidden() + static_cast<int>(strays);
  if (dataset.samples.empty() && strays > 0) {
    throw Error("the pictures in {} have no labels: put them in one folder per class",
                dataset.source.string());
  }
  if (!is_tree) require_filled_classes(dataset);
  keep_largest_scales(dataset);
  for (Sample& sample : dataset.samples) {
    const auto name = parse_cmu_name(sample.path);
    if (name) sample.person = name->person_id();
    if (name && (is_tree || task != Task::direction)) sample.label = name->label(task);
  }
}

// DATA/train/CLASS, DATA/val/CLASS and DATA/test/CLASS. Returns false if it is not laid out so.
bool load_part_folders(Dataset& dataset, Task task) {
  static const std::map<std::string, Part> kNames{
      {"train", Part::train},      {"training", Part::train},        {"val", Part::validation},
      {"valid", Part::validation}, {"validation", Part::validation}, {"dev", Part::validation},
      {"test", Part::test},        {"testing", Part::test}};
  std::map<Path, Part> parts;
  int others = 0;
  for (const auto& entry : std::filesystem::directory_iterator(dataset.source)) {
    const std::string name = lower_case(entry.path().filename().string());
    std::error_code ignored;
    if (!entry.is_directory(ignored) || is_hidden(name)) continue;
    if (kNames.contains(name)) parts.emplace(entry.path(), kNames.at(name));
    if (!kNames.contains(name)) ++others;
  }
  if (parts.empty() || (parts.size() == 1 && others > 0)) return false;  // "train" may be a class
  for (const auto& [folder, part] : parts) {
    Dataset own{folder, {}, dataset.skipped};
    load_folder(own, task);
    for (Sample& sample : own.samples) dataset.samples.emplace_back(std::move(sample)).part = part;
    dataset.skipped = own.skipped;
  }
  dataset.skipped.other += others;
  return true;
}

void load_list(Dataset& dataset, Task task) {
  for (ListReader list(dataset.source); const auto path = list.next();) {
    if (lower_extension(*path) == ".bad") {
      ++dataset.skipped.bad;
      continue;
    }
    Sample& sample = dataset.samples.emplace_back();
    sample.path = *path;
    const auto name = parse_cmu_name(*path);
    if (name) sample.person = name->person_id();
    sample.label = name ? name->label(task)
                        : absolute(*path).lexically_normal().parent_path().filename().string();
  }
  keep_largest_scales(dataset);
}

}  // namespace

std::string describe(const Skipped& skipped) {
  std::vector<std::string> parts;
  if (skipped.bad > 0) parts.push_back(fmt::format("{} .bad files", skipped.bad));
  if (skipped.scales > 0) parts.push_back(fmt::format("{} smaller scales", skipped.scales));
  if (skipped.other > 0) parts.push_back(fmt::format("{} other files", skipped.other));
  return parts.empty() ? "" : fmt::format("; skipped {}", fmt::join(parts, ", "));
}

std::vector<std::string> Dataset::classes() const {
  std::set<std::string> labels;
  for (const Sample& sample : samples) labels.insert(sample.label);
  labels.erase("");
  std::vector<std::string> result;
  for (const char* direction : names_of(Direction{})) {
    if (labels.erase(direction) > 0) result.emplace_back(direction);
  }
  result.insert(result.end(), labels.begin(), labels.end());
  return result;
}

bool Dataset::is_cmu() const { return std::ranges::all_of(samples, has_cmu_name); }

bool Dataset::has_parts() const {
  return std::ranges::any_of(samples, [](const Sample& sample) { return sample.part.has_value(); });
}

Dataset Dataset::only(Part part) const {
  Dataset result{source, {}, {}};
  std::ranges::copy_if(samples, std::back_inserter(result.samples),
                       [&](const Sample& sample) { return sample.part == part; });
  return result;
}

std::vector<std::vector<std::size_t>> Dataset::by_picture() const {
  std::map<std::string_view, std::size_t> places;
  std::vector<std::vector<std::size_t>> pictures;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const auto [place, is_new] = places.try_emplace(samples[index].path.native(), pictures.size());
    if (is_new) pictures.emplace_back();
    pictures[place->second].push_back(index);
  }
  return pictures;
}

Dataset load_dataset(const Path& source, Task task) {
  Dataset dataset{source, {}, {}};
  const std::string extension = lower_extension(source);
  if (!exists(source)) throw Error("there is no file or folder {}", source.string());
  if (is_directory(source)) {
    if (!load_part_folders(dataset, task)) load_folder(dataset, task);
  } else if (extension == ".list") {
    load_list(dataset, task);
  } else if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
    dataset.samples = parse_table(read_file(source, kMaxTableMegabytes), source);
    for (Sample& sample : dataset.samples) {
      const auto name = parse_cmu_name(sample.path);
      if (name && task != Task::direction) sample.label = name->label(task);
    }
  } else {
    throw Error("{} is not a folder, a .list file or a .csv table", source.string());
  }
  if (dataset.samples.empty()) throw Error("there are no pictures in {}", source.string());
  if (task != Task::direction && !dataset.is_cmu()) {
    throw Error("only CMU file names tell the {}, and {} has others", name_of(task),
                source.string());
  }
  for (Sample& sample : dataset.samples) sample.label = standard_label(sample.label);
  return dataset;
}

Dataset load_datasets(const std::vector<Path>& sources, Task task) {
  Dataset all = load_dataset(sources.at(0), task);
  for (const Path& source : std::span(sources).subspan(1)) {
    Dataset more = load_dataset(source, task);
    if (more.has_parts() != all.has_parts()) {
      throw Error("of {} and {}, only one says which pictures are for training",
                  sources[0].string(), source.string());
    }
    std::ranges::move(more.samples, std::back_inserter(all.samples));
    all.skipped = {all.skipped.bad + more.skipped.bad, all.skipped.scales + more.skipped.scales,
                   all.skipped.other + more.skipped.other};
    all.source += ", " + source.string();
  }
  return all;
}

}  // namespace facedir
