#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace facedir {

using Path = std::filesystem::path;

// The whole file; `-` is standard input. A file over `max_megabytes` is refused unread.
std::string read_file(const Path& path, int max_megabytes);

// The start of a file; nothing if it cannot be read, or is a pipe, from which they would be lost.
std::string first_bytes(const Path& path, std::size_t count);

// A file that takes its name only when it is complete and on disk, so that a crash or a full disk
// leaves whatever had that name untouched. Construction fails if the place cannot be written.
class PendingFile {
 public:
  explicit PendingFile(const Path& destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  // Where the content is until `commit`: a hidden neighbour with the same extension.
  const Path& draft() const { return draft_; }
  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  Path destination_;
  Path draft_;
  int descriptor_ = -1;
};

void write_file(const Path& path, std::string_view bytes);
void require_writable(const Path& path);
void make_folder(const Path& path);

// Whether both paths exist and are one file, through links too.
bool same_file(const Path& first, const Path& second);

// Throws if writing `output` would destroy `input`.
void require_apart(const Path& output, const Path& input);

std::string lower_extension(const Path& path);

}  // namespace facedir
