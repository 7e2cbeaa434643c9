# The core needs only headers. They are found as such, so the host's serve a cross-compiler too.
function(facedir_find_headers name header)
  find_path(FACEDIR_HEADERS_${name} ${header} PATH_SUFFIXES ${ARGN} REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  add_library(facedir::${name} INTERFACE IMPORTED GLOBAL)
  if(CMAKE_CROSSCOMPILING)  # after the target's own, since the host's C library is there too
    target_compile_options(facedir::${name} INTERFACE -idirafter${FACEDIR_HEADERS_${name}})
  else()
    target_include_directories(facedir::${name} INTERFACE ${FACEDIR_HEADERS_${name}})
  endif()
endfunction()

facedir_find_headers(boost boost/crc.hpp)
facedir_find_headers(eigen Eigen/Core eigen3)
facedir_find_headers(fmt fmt/format.h)
facedir_find_headers(json nlohmann/json.hpp)
if(FACEDIR_TESTS)
  facedir_find_headers(doctest doctest/doctest.h)
endif()
if(FACEDIR_CORE_ONLY)
  target_compile_definitions(facedir::fmt INTERFACE FMT_HEADER_ONLY)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/opencv.cmake)
facedir_find_opencv(core imgproc imgcodecs videoio highgui objdetect dnn)

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt 9 CONFIG REQUIRED)
target_link_libraries(facedir::fmt INTERFACE fmt::fmt)  # compiled, which builds faster
find_package(Threads REQUIRED)
find_package(X11 REQUIRED)
foreach(library avcodec avformat csv heif onnx_proto protobuf)
  find_library(FACEDIR_LIBRARY_${library} ${library} REQUIRED)
endforeach()
