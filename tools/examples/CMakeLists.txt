# Each example is a test too: it fails unless the network learned what the text says.
foreach(name logic_gates exclusive_or encoder curve_fit error_surface backpropagation)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE facedir_report)
  target_compile_options(example_${name} PRIVATE -O0)  # the work is in the library
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  add_test(NAME example-${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
endforeach()
target_compile_options(example_backpropagation PRIVATE -O2)
target_compile_definitions(example_backpropagation PRIVATE FACEDIR_SAMPLES="${PROJECT_SOURCE_DIR}/datasets/samples")

add_executable(make_samples EXCLUDE_FROM_ALL ../make_samples.cpp)
target_link_libraries(make_samples PRIVATE facedir_data)
set_target_properties(make_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
