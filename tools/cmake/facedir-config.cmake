include(${CMAKE_CURRENT_LIST_DIR}/opencv.cmake)
facedir_find_opencv(core)
include(${CMAKE_CURRENT_LIST_DIR}/facedir-targets.cmake)
