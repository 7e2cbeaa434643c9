#include <unistd.h>

#include <cstdlib>

// Compiled without AVX, and run before any other code of ours, so that a processor that is too old
// for this build gets a sentence and not an "Illegal instruction".

namespace {

[[gnu::constructor(101)]] void require_processor() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return;
  constexpr char kMessage[] =
      "facedir: this build needs a processor with AVX2 and FMA, and this one lacks them. "
      "A build from source on this machine will work.\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage, sizeof kMessage - 1);
  std::_Exit(1);
}

}  // namespace
