#include "system/input_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"

namespace facedir {

// Without O_NONBLOCK, opening a named pipe would wait for its writer, deaf to signals.
InputStream::InputStream(const Path& path)
    : path_(path),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail();
  if (S_ISREG(status.st_mode) && lseek(descriptor_, 0, SEEK_CUR) == 0) size_ = status.st_size;
}

InputStream::~InputStream() { close(descriptor_); }

bool InputStream::seek(std::uint64_t position) {
  if (!size_ || lseek(descriptor_, static_cast<off_t>(position), SEEK_SET) < 0) return false;
  peeked_.clear();
  return true;
}

std::string_view InputStream::peek(std::size_t count) {
  for (std::size_t got = 1; got > 0 && peeked_.size() < count;) {
    std::string more(count - peeked_.size(), '\0');
    got = read_fresh(more.data(), more.size());
    peeked_.append(more, 0, got);
  }
  return std::string_view(peeked_).substr(0, count);
}

std::size_t InputStream::read(char* bytes, std::size_t count) {
  if (peeked_.empty()) return read_fresh(bytes, count);
  count = peeked_.copy(bytes, count);
  peeked_.erase(0, count);
  return count;
}

std::string InputStream::read_all(int max_megabytes) {
  const std::size_t limit = static_cast<std::size_t>(max_megabytes) << 20U;
  std::string bytes;
  if (!size_) bytes.reserve(limit + 1);  // untouched pages cost no memory
  for (std::size_t held = 0;;) {
    if (std::max<std::size_t>(held, size_.value_or(0)) > limit) {
      throw Error("{} is larger than the limit of {} MB", path_.string(), max_megabytes);
    }
    if (held == bytes.size()) {
      bytes.resize(std::min<std::size_t>(held + size_.value_or(1U << 20U), limit) + 1);
    }
    const std::size_t got = read(bytes.data() + held, bytes.size() - held);
    held += got;
    if (got > 0) continue;
    bytes.resize(held);
    return bytes;
  }
}

std::size_t InputStream::read_fresh(char* bytes, std::size_t count) {
  while (true) {
    if (!size_ && should_stop_()) throw Error("interrupted while reading {}", path_.string());
    pollfd pipe{descriptor_, POLLIN, 0};
    if (!size_ && poll(&pipe, 1, 100) <= 0) continue;
    const ssize_t got = ::read(descriptor_, bytes, count);
    if (got >= 0) return got;
    if (errno != EINTR && errno != EAGAIN) fail();
  }
}

void InputStream::fail() const {
  throw Error("cannot read {}: {}", path_.string(), std::generic_category().message(errno));
}

}  // namespace facedir
