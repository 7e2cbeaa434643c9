#include "cli/sorted_folder.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "cli/output_folders.hpp"
#include "media/picture.hpp"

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

bool is_copy_of(const Path& copy, const Path& original) {
  std::error_code missing;
  return is_regular_file(symlink_status(copy, missing)) && exists(original, missing) &&
         !same_file(copy, original) && file_size(copy) == file_size(original) &&
         read_file(copy, kMaxPictureMegabytes) == read_file(original, kMaxPictureMegabytes);
}

}  // namespace

SortedFolder::SortedFolder(Path folder, bool copies) : folder_(std::move(folder)), copies_(copies) {
  std::map<Path, Path> targets;
  std::ifstream journal(folder_ / kJournal);
  for (std::string name, target;
       std::getline(journal, name, '\0') && std::getline(journal, target, '\0');) {
    targets[name] = target;
  }
  for (const auto& [name, target] : targets) {
    const bool is_inside = name == Path(as_folder_name(name.parent_path())) / name.filename();
    const bool is_copy = !target.empty() && is_regular_file(symlink_status(folder_ / name));
    if (is_inside && (is_copy || leads_to(folder_ / name, target))) names_.emplace(target, name);
  }
}

void SortedFolder::place(const Path& picture, const std::string& category) {
  const Path target = canonical(picture);
  const Path home = as_folder_name(category);
  for (auto [entry, end] = names_.equal_range(target); entry != end;) {
    const Path there = folder_ / entry->second;
    const bool is_stale = is_symlink(there)
                              ? copies_ || entry->second.parent_path() != home
                              : entry->second.parent_path() != home && is_copy_of(there, target);
    if (is_stale) remove_link(entry->second, target);
    entry = is_stale ? names_.erase(entry) : std::next(entry);
  }
  const Path plain = home / picture.filename();
  const Path coded = home / coded_name(picture, picture.extension().string());
  for (const Path& there : {folder_ / plain, folder_ / coded}) {
    if (same_file(there, target) || is_copy_of(there, target)) return;
  }
  const Path& name = exists(symlink_status(folder_ / plain)) ? coded : plain;
  if (exists(symlink_status(folder_ / name))) {
    throw Error("not sorting {}: {} is another file", picture.string(), (folder_ / name).string());
  }
  make_folder(folder_ / home);
  record(name, target);  // first, so that a killed run leaves no link unrecorded
  if (copies_) {
    write_file(folder_ / name, read_file(target, kMaxPictureMegabytes));
    std::filesystem::permissions(folder_ / name, status(target).permissions());
    last_write_time(folder_ / name, last_write_time(target));
  } else {
    create_symlink(target, folder_ / name);
  }
  names_.emplace(target, name);
}

void SortedFolder::prune() {
  std::erase_if(names_, [&](const auto& entry) {
    std::error_code unknown;
    if (exists(entry.first, unknown) || unknown || !is_symlink(folder_ / entry.second))
      return false;
    remove_link(entry.second, entry.first);
    return true;
  });
}

bool SortedFolder::has_made(const Path& link) const {
  std::error_code no_link;
  const Path file = link.filename();
  const auto [first, last] = is_symlink(link) ? names_.equal_range(read_symlink(link, no_link))
                                              : std::pair(names_.begin(), names_.end());
  return std::any_of(first, last, [&](const auto& entry) {
    return entry.second.native().ends_with('/' + file.native()) &&
           same_file(folder_ / entry.second.parent_path(), link.parent_path());
  });
}

void SortedFolder::remove_link(const Path& name, const Path& target) {
  if (leads_to(folder_ / name, target) || is_copy_of(folder_ / name, target))
    remove(folder_ / name);
  record(name, {});
}

// One short write at the file's end, so that runs side by side do not mix their records.
void SortedFolder::record(const Path& name, const Path& target) {
  if (!journal_.is_open()) journal_.open(folder_ / kJournal, std::ios::app);
  journal_ << name.string() + '\0' + target.string() + '\0' << std::flush;
  if (!journal_) throw Error("cannot write {}", (folder_ / kJournal).string());
}

}  // namespace facedir
