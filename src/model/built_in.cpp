#include "model/built_in.hpp"

// The assembler copies the files in, which takes no time where a C++ array would take seconds.
#define FACEDIR_EMBED(name)                                                     \
  __asm__(                                                                      \
      ".pushsection .rodata\n"                                                  \
      "facedir_" #name                                                          \
      "_begin:\n"                                                               \
      ".incbin \"" FACEDIR_MODEL_FOLDER "/" #name                               \
      ".model\"\n"                                                              \
      "facedir_" #name                                                          \
      "_end:\n"                                                                 \
      ".popsection\n");                                                         \
  extern "C" [[gnu::visibility("hidden")]] const char facedir_##name##_begin[]; \
  extern "C" [[gnu::visibility("hidden")]] const char facedir_##name##_end[]

FACEDIR_EMBED(classic);
FACEDIR_EMBED(general);

namespace facedir {

std::optional<std::string_view> built_in_bytes(std::string_view name) {
  if (name == "classic")
    return std::string_view(&facedir_classic_begin[0], &facedir_classic_end[0]);
  if (name == "general")
    return std::string_view(&facedir_general_begin[0], &facedir_general_end[0]);
  return std::nullopt;
}

}  // namespace facedir
