#include "model/built_in.hpp"

// How each kind of object file opens and closes a piece of read-only data.
#if defined(__wasm__)
#define FACEDIR_OPEN(symbol) ".section .rodata." symbol ",\"\",@\n"
#define FACEDIR_CLOSE(symbol) \
  ".size " symbol "_begin, . - " symbol "_begin\n.size " symbol "_end, 0\n"
#elif defined(__APPLE__)
#define FACEDIR_OPEN(symbol) ".pushsection __TEXT,__const\n"
#define FACEDIR_CLOSE(symbol) ".popsection\n"
#elif defined(_WIN32)
#define FACEDIR_OPEN(symbol) ".section .rdata,\"dr\"\n"
#define FACEDIR_CLOSE(symbol) ".text\n"
#else
#define FACEDIR_OPEN(symbol) ".pushsection .rodata\n"
#define FACEDIR_CLOSE(symbol) ".popsection\n"
#endif

// The assembler copies the files in, which takes no time where a C++ array would take seconds.
// clang-format off
#define FACEDIR_EMBED(name, file)                                                       \
  __asm__(FACEDIR_OPEN(#name)                                                           \
          #name "_begin:\n"                                                             \
          ".incbin \"" FACEDIR_MODEL_FOLDER "/" file "\"\n"                             \
          #name "_end:\n"                                                               \
          FACEDIR_CLOSE(#name));                                                        \
  extern "C" [[gnu::visibility("hidden")]] const char name##_begin[] __asm__(#name "_begin"); \
  extern "C" [[gnu::visibility("hidden")]] const char name##_end[] __asm__(#name "_end")
// clang-format on

FACEDIR_EMBED(facedir_classic, "classic.model");
FACEDIR_EMBED(facedir_classic_face, "classic-face.model");
FACEDIR_EMBED(facedir_general, "general.model");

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
