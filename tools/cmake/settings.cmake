# Compiler settings for all of our code, and for nobody else's.
add_library(facedir_settings INTERFACE)
target_include_directories(facedir_settings INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(facedir_settings INTERFACE
  EIGEN_MAX_ALIGN_BYTES=64 FACEDIR_VERSION="${PROJECT_VERSION}")
target_compile_options(facedir_settings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi
  -ffp-contract=fast -fno-math-errno -fno-trapping-math -fopenmp-simd
  $<$<BOOL:${FACEDIR_WERROR}>:-Werror>
  # A project that fetches this one and sets no build type would get it fifty times slower.
  $<$<CONFIG:>:-O3 -DNDEBUG>)
target_link_options(facedir_settings INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)

if(EMSCRIPTEN)
  target_compile_options(facedir_settings INTERFACE -msimd128 -fwasm-exceptions -Wno-pass-failed)
  target_link_options(facedir_settings INTERFACE -msimd128 -fwasm-exceptions
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)  # Eigen's products overflow the default stack
endif()

if(FACEDIR_NATIVE)
  target_compile_options(facedir_settings INTERFACE -march=native)
endif()

# GCC 12 takes the undefined vectors of its own AVX-512 header for mistakes (its bug 105593).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
  target_compile_options(facedir_settings INTERFACE
    $<$<BOOL:${FACEDIR_NATIVE}>:-Wno-maybe-uninitialized -Wno-uninitialized>)
endif()

if(FACEDIR_SANITIZE)
  add_compile_options(-fsanitize=${FACEDIR_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${FACEDIR_SANITIZE})
endif()
