# The core needs only headers. They are found as such, so the host's serve a cross-compiler too.
function(facedir_find_headers name header)
  find_path(FACEDIR_HEADERS_${name} ${header} PATHS /usr/include PATH_SUFFIXES ${ARGN}
            REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  add_library(facedir::${name} INTERFACE IMPORTED GLOBAL)
  if(CMAKE_CROSSCOMPILING)  # after the target's own, since the host's C library is there too
    target_compile_options(facedir::${name} INTERFACE -idirafter${FACEDIR_HEADERS_${name}})
  else()
    target_include_directories(facedir::${name} INTERFACE ${FACEDIR_HEADERS_${name}})
  endif()
endfunction()

# The longer folders are where the wheel's build requirements put them.
facedir_find_headers(eigen Eigen/Core eigen3 cmeel.prefix/include/eigen3)
facedir_find_headers(fmt fmt/format.h cmeel.prefix/include)
facedir_find_headers(json nlohmann/json.hpp nlohmann_json/include)
if(FACEDIR_TESTS)
  facedir_find_headers(doctest doctest/doctest.h)
endif()
if(FACEDIR_CORE_ONLY)
  target_compile_definitions(facedir::fmt INTERFACE FMT_HEADER_ONLY)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/opencv.cmake)
facedir_find_opencv(core imgproc imgcodecs videoio highgui objdetect dnn)

find_package(ALSA REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt 9 CONFIG REQUIRED)
target_link_libraries(facedir::fmt INTERFACE fmt::fmt)  # compiled, which builds faster
find_package(JPEG REQUIRED)
find_package(PNG 1.6.32 REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(X11 REQUIRED)
foreach(library avcodec avformat avutil csv evdev exif heif onnx_proto protobuf swresample swscale webpdemux)
  find_library(FACEDIR_LIBRARY_${library} ${library} REQUIRED)
endforeach()
facedir_find_headers(evdev libevdev/libevdev.h libevdev-1.0)
target_link_libraries(facedir::evdev INTERFACE ${FACEDIR_LIBRARY_evdev})
