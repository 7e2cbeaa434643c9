#include "data/split.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/error.hpp"
#include "base/random.hpp"
#include "data/folder_walk.hpp"

namespace facedir {
namespace {

constexpr std::string_view kFrameMark = "-frame";

// Each sample's person, as a place in a shuffled row of all the people.
std::vector<int> rank_people(const Dataset& dataset, int needed, std::uint64_t seed) {
  std::map<std::string, int> ranks;
  for (const Sample& sample : dataset.samples) {
    if (sample.person.empty()) {
      throw Error("dividing by person needs CMU names or a 'person' column, and {} has neither",
                  sample.path.string());
    }
    ranks[sample.person] = 0;
  }
  if (std::ssize(ranks) < needed) {
    throw Error("{} holds {} people, and dividing them needs at least {}", dataset.source.string(),
                ranks.size(), needed);
  }
  std::vector<int*> row;
  for (auto& [person, rank] : ranks) row.push_back(&rank);
  Random(seed, 2).shuffle(row);
  for (int rank = 0; rank < std::ssize(row); ++rank) *row[rank] = rank;
  std::vector<int> result;
  for (const Sample& sample : dataset.samples) result.push_back(ranks[sample.person]);
  return result;
}

}  // namespace

void assign_parts(Dataset& dataset, SplitBy by, bool with_test, std::uint64_t seed) {
  if (by == SplitBy::person) {
    const std::vector<int> ranks = rank_people(dataset, with_test ? 3 : 2, seed);
    const int people = std::ranges::max(ranks) + 1;
    for (std::size_t index = 0; index < ranks.size(); ++index) {
      dataset.samples[index].part = part_at(ranks[index], people, with_test);
    }
    return;
  }
  std::map<std::string, std::vector<Sample*>> groups;  // a class, or one take of it
  for (Sample& sample : dataset.samples) {
    const std::string name = sample.path.filename().string();
    const bool has_take = by == SplitBy::time && name.find(kFrameMark) != std::string::npos;
    groups[sample.label + '/' + (has_take ? name.substr(0, name.find(kFrameMark)) : "")].push_back(
        &sample);
  }
  Random random(seed, 2);
  for (auto& [name, members] : groups) {
    if (by == SplitBy::picture) random.shuffle(members);
    for (std::size_t rank = 0; rank < members.size(); ++rank) {
      members[rank]->part = part_at(rank, members.size(), with_test);
    }
  }
}

std::vector<int> folds_by_person(const Dataset& dataset, int count, std::uint64_t seed) {
  std::vector<int> folds = rank_people(dataset, std::max(count, 3), seed);
  for (int& fold : folds) fold %= count;
  return folds;
}

int next_take(const Path& folder) {
  int last = 0;
  for (FolderWalk walk(folder); const auto path = walk.next();) {
    const std::string name = path->filename().string();
    short take = 0;
    if (name.starts_with("take")) std::from_chars(name.data() + 4, name.data() + name.size(), take);
    last = std::max<int>(last, take);
  }
  return last + 1;
}

std::string recorded_frame_name(int take, int frame) {
  return fmt::format("take{:03}{}{:05}.jpg", take, kFrameMark, frame);
}

bool is_recording(const Dataset& dataset) {
  return std::ranges::all_of(dataset.samples, [](const Sample& sample) {
    const std::string name = sample.path.filename().string();
    return name.starts_with("take") && name.find(kFrameMark) != std::string::npos;
  });
}

}  // namespace facedir
