#include "cli/sorted_folder.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "cli/output_folders.hpp"

namespace facedir {
namespace {

constexpr const char* kJournal = ".facedir-links";

// A class's name comes from a model file, and must not lead out of the folder.
std::string as_folder_name(std::string name) {
  std::ranges::replace(name, '/', '_');
  return name.empty() || name.starts_with('.') ? '_' + name : name;
}

bool leads_to(const Path& link, const Path& target) {
  std::error_code no_link;
  return read_symlink(link, no_link) == target && !no_link;
}

}  // namespace

SortedFolder::SortedFolder(Path folder) : folder_(std::move(folder)) {
  std::map<Path, Path> targets;
  std::ifstream journal(folder_ / kJournal);
  for (std::string name, target;
       std::getline(journal, name, '\0') && std::getline(journal, target, '\0');) {
    targets[name] = target;
  }
  for (const auto& [name, target] : targets) {
    const bool is_inside = name == Path(as_folder_name(name.parent_path())) / name.filename();
    if (is_inside && leads_to(folder_ / name, target)) names_.emplace(target, name);
  }
}

void SortedFolder::place(const Path& picture, const std::string& category) {
  const Path target = canonical(picture);
  const Path home = as_folder_name(category);
  for (auto [entry, end] = names_.equal_range(target); entry != end;) {
    const bool is_stale = entry->second.parent_path() != home;
    if (is_stale) remove_link(entry->second, target);
    entry = is_stale ? names_.erase(entry) : std::next(entry);
  }
  const Path plain = home / picture.filename();
  const Path coded = home / coded_name(picture, picture.extension().string());
  if (same_file(folder_ / plain, target) || same_file(folder_ / coded, target)) return;
  const Path& name = exists(symlink_status(folder_ / plain)) ? coded : plain;
  make_folder(folder_ / home);
  record(name, target);  // first, so that a killed run leaves no link unrecorded
  create_symlink(target, folder_ / name);
  names_.emplace(target, name);
}

void SortedFolder::prune() {
  std::erase_if(names_, [&](const auto& entry) {
    std::error_code unknown;
    if (exists(entry.first, unknown) || unknown) return false;
    remove_link(entry.second, entry.first);
    return true;
  });
}

bool SortedFolder::has_made(const Path& link) const {
  std::error_code no_link;
  const auto [first, last] = names_.equal_range(read_symlink(link, no_link));
  return std::any_of(first, last, [&](const auto& entry) {
    return entry.second.filename() == link.filename() &&
           same_file(folder_ / entry.second.parent_path(), link.parent_path());
  });
}

void SortedFolder::remove_link(const Path& name, const Path& target) {
  if (leads_to(folder_ / name, target)) remove(folder_ / name);
  record(name, {});
}

// One short write at the file's end, so that runs side by side do not mix their records.
void SortedFolder::record(const Path& name, const Path& target) {
  if (!journal_.is_open()) journal_.open(folder_ / kJournal, std::ios::app);
  journal_ << name.string() + '\0' + target.string() + '\0' << std::flush;
  if (!journal_) throw Error("cannot write {}", (folder_ / kJournal).string());
}

}  // namespace facedir
