set(FACEDIR_CONDA "" CACHE PATH "A conda-forge environment with onnxruntime-cpp and pytorch-cpu")
facedir_find_opencv(ml dnn)
find_library(FACEDIR_LIBRARY_fann floatfann REQUIRED)

# Peers that are timed as whole processes link only what they need.
function(facedir_peer name)
  add_executable(${name} peers/${name}.cpp)
  target_link_libraries(${name} PRIVATE facedir_settings ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/peers)
  add_dependencies(facedir_bench ${name})
endfunction()

add_executable(facedir_bench main.cpp harness.cpp inputs.cpp textbook.cpp networks.cpp commands.cpp
               steering.cpp fronts.cpp ../../tests/support/puppet.cpp ../../tests/support/simulated_user.cpp)
target_include_directories(facedir_bench PRIVATE ../../tests)
target_link_libraries(facedir_bench PRIVATE facedir_training facedir facedir::opencv_ml ${FACEDIR_LIBRARY_fann})
target_compile_definitions(facedir_bench PRIVATE FACEDIR_SOURCE="${PROJECT_SOURCE_DIR}"
  FACEDIR_BUILD="${PROJECT_BINARY_DIR}" FACEDIR_CONDA="${FACEDIR_CONDA}")
set_target_properties(facedir_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(facedir_bench facedir_program)
facedir_peer(fann_train ${FACEDIR_LIBRARY_fann})
facedir_peer(bare_imread facedir::opencv_imgcodecs facedir::opencv_core)
facedir_peer(bare_decode facedir::opencv_videoio facedir::opencv_core)

if(FACEDIR_CONDA AND EXISTS ${FACEDIR_CONDA}/lib/libonnxruntime.so)
  find_path(FACEDIR_RUNTIME_HEADERS onnxruntime_cxx_api.h PATHS ${FACEDIR_CONDA}/include/onnxruntime
            PATH_SUFFIXES core/session REQUIRED)
  facedir_peer(runtime_models)
  facedir_peer(imread_yunet facedir_system facedir::opencv_dnn facedir::opencv_imgcodecs
               facedir::opencv_imgproc facedir::opencv_core)
  foreach(peer runtime_models imread_yunet)
    target_link_libraries(${peer} PRIVATE ${FACEDIR_CONDA}/lib/libonnxruntime.so)
    target_include_directories(${peer} SYSTEM PRIVATE ${FACEDIR_RUNTIME_HEADERS})
    target_link_options(${peer} PRIVATE LINKER:--allow-shlib-undefined)
  endforeach()
endif()
