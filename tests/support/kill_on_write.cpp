// Preloaded, it kills the program half way through its first sizeable write to a file.

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

extern "C" [[gnu::visibility("default")]] ssize_t write(int file, const void* bytes, size_t count) {
  struct stat status {};
  const bool is_fatal =
      file > STDERR_FILENO && count > 100 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
  const ssize_t written = syscall(SYS_write, file, bytes, is_fatal ? count / 2 : count);
  if (is_fatal) raise(SIGKILL);
  return written;
}
