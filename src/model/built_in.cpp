#include "model/built_in.hpp"

// The assembler copies the files in, which takes no time where a C++ array would take seconds.
#define FACEDIR_EMBED(name, file)                                               \
  __asm__(                                                                      \
      ".pushsection .rodata\n"                                                  \
      "facedir_" #name                                                          \
      "_begin:\n"                                                               \
      ".incbin \"" FACEDIR_MODEL_FOLDER "/" file                                \
      ".model\"\n"                                                              \
      "facedir_" #name                                                          \
      "_end:\n"                                                                 \
      ".popsection\n");                                                         \
  extern "C" [[gnu::visibility("hidden")]] const char facedir_##name##_begin[]; \
  extern "C" [[gnu::visibility("hidden")]] const char facedir_##name##_end[]

FACEDIR_EMBED(classic, "classic");
FACEDIR_EMBED(classic_face, "classic-face");
FACEDIR_EMBED(general, "general");

namespace facedir {

std::optional<std::string_view> built_in_bytes(std::string_view name) {
  if (name == "classic")
    return std::string_view(&facedir_classic_begin[0], &facedir_classic_end[0]);
  if (name == "classic-face")
    return std::string_view(&facedir_classic_face_begin[0], &facedir_classic_face_end[0]);
  if (name == "general")
    return std::string_view(&facedir_general_begin[0], &facedir_general_end[0]);
  return std::nullopt;
}

}  // namespace facedir
