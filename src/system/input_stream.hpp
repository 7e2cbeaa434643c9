#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "system/files.hpp"
#include "system/signals.hpp"

namespace facedir {

// A file or a pipe, read from its start; `-` is standard input. Failures throw an Error that names
// it, and so does a request to stop while a pipe is silent.
class InputStream {
 public:
  explicit InputStream(const Path& path);
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;
  ~InputStream();

  const Path& path() const { return path_; }

  // None for a pipe, which cannot seek either.
  std::optional<std::uint64_t> size() const { return size_; }
  bool seek(std::uint64_t position);

  // The next `count` bytes, or all that are left. They are still there to be read.
  std::string_view peek(std::size_t count);

  // As many as have come, up to `count`; 0 at the end.
  std::size_t read(char* bytes, std::size_t count);

  // A file over `max_megabytes` is refused unread.
  std::string read_all(int max_megabytes);

 private:
  std::size_t read_fresh(char* bytes, std::size_t count);
  [[noreturn]] void fail() const;

  Path path_;
  int descriptor_;
  std::optional<std::uint64_t> size_;
  std::string peeked_;
  bool (*should_stop_)() = stop_requested;  // the opener's: a module has a flag of its own
};

}  // namespace facedir
