# Makes facedir::opencv_NAME for each named module. OpenCV's own CMake package is not used because
# Debian ships it only together with every module, a gigabyte in all.
function(facedir_find_opencv)
  find_path(FACEDIR_OPENCV_HEADERS opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
  foreach(module IN LISTS ARGN)
    if(NOT TARGET facedir::opencv_${module})
      find_library(FACEDIR_OPENCV_${module} opencv_${module} REQUIRED)
      add_library(facedir::opencv_${module} UNKNOWN IMPORTED GLOBAL)
      set_target_properties(facedir::opencv_${module} PROPERTIES
        IMPORTED_LOCATION ${FACEDIR_OPENCV_${module}}
        INTERFACE_INCLUDE_DIRECTORIES ${FACEDIR_OPENCV_HEADERS})
    endif()
  endforeach()
endfunction()
