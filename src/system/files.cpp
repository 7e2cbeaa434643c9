#include "system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/error.hpp"
#include "system/input_stream.hpp"

namespace facedir {
namespace {

std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const Path& path, int max_megabytes) {
  return InputStream(path).read_all(max_megabytes);
}

std::string first_bytes(const Path& path, std::size_t count) try {
  return is_regular_file(path) ? std::string(InputStream(path).peek(count)) : "";
} catch (const std::runtime_error&) {
  return "";
}

PendingFile::PendingFile(const Path& destination) : destination_(destination) {
  std::error_code ignored;
  const auto status = std::filesystem::status(destination, ignored);
  if (exists(status)) {
    if (!is_regular_file(status)) {
      throw Error("cannot write {}: it is a folder or a device", destination.string());
    }
    if (access(destination.c_str(), W_OK) != 0) fail();
    destination_ = canonical(destination);  // replace a link's target, not the link
  }
  static std::atomic<int> serial = 0;
  draft_ = destination_.parent_path() /
           fmt::format(".facedir-{}-{}{}", getpid(), serial++, destination.extension().string());
  unlink(draft_.c_str());  // left by a killed process that had our number
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
  if (exists(status)) fchmod(descriptor_, static_cast<mode_t>(status.permissions()));
}

PendingFile::~PendingFile() {
  close(descriptor_);
  unlink(draft_.c_str());
}

void PendingFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void PendingFile::commit() {
  // Waiting for the disk matters only when there is an earlier file to lose.
  const bool replaces = access(destination_.c_str(), F_OK) == 0;
  if (replaces && fsync(descriptor_) != 0) fail();
  if (std::rename(draft_.c_str(), destination_.c_str()) != 0) fail();
}

void PendingFile::fail() const {
  throw Error("cannot write {}: {}", destination_.string(), system_reason());
}

void write_file(const Path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
}

void require_writable(const Path& path) { PendingFile(path).write("?"); }

void make_folder(const Path& path) {
  std::error_code failure;
  create_directories(path, failure);
  if (failure) throw Error("cannot make the folder {}: {}", path.string(), failure.message());
}

bool same_file(const Path& first, const Path& second) {
  std::error_code missing;
  return equivalent(first, second, missing);
}

void require_apart(const Path& output, const Path& input) {
  if (same_file(output, input)) {
    throw Error("writing {} would overwrite the input {}", output.string(), input.string());
  }
}

std::string lower_extension(const Path& path) { return lower_case(path.extension().string()); }

}  // namespace facedir
