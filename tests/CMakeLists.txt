add_library(facedir_test_support OBJECT support/main.cpp support/core.cpp)
target_link_libraries(facedir_test_support PUBLIC facedir_learn facedir::doctest)
target_include_directories(facedir_test_support PUBLIC .)
target_compile_definitions(facedir_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  FACEDIR_SOURCE="${PROJECT_SOURCE_DIR}" FACEDIR_BUILD="${PROJECT_BINARY_DIR}")
target_compile_options(facedir_test_support PUBLIC -Og)  # they take longer to optimise than to run
set_source_files_properties(support/main.cpp support/screen.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# These link the core and nothing else.
file(GLOB core_sources CONFIGURE_DEPENDS nn/*_test.cpp live/*_test.cpp learn/*_test.cpp)
add_executable(facedir_core_tests ${core_sources} support/canvas.cpp support/puppet.cpp
               support/simulated_user.cpp)
target_link_libraries(facedir_core_tests PRIVATE facedir_test_support)
foreach(name nn tracking steering learn)
  add_test(NAME ${name} COMMAND facedir_core_tests --test-suite=${name})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
if(FACEDIR_CORE_ONLY)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
list(REMOVE_ITEM sources ${core_sources})
add_executable(facedir_tests ${sources} support/loopback.cpp support/puppet.cpp support/screen.cpp
               support/support.cpp)
target_link_libraries(facedir_tests PRIVATE facedir_test_support facedir_desktop facedir facedir::opencv_dnn
                      X11::X11)
set_target_properties(facedir_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
add_library(kill_on_write MODULE support/kill_on_write.cpp)
add_library(mock_uinput MODULE support/mock_uinput.cpp)
target_link_libraries(mock_uinput PRIVATE facedir::evdev)
set_target_properties(mock_uinput PROPERTIES CXX_VISIBILITY_PRESET default)
add_dependencies(facedir_tests facedir_program kill_on_write mock_uinput)

# After its name come the data sets that a suite needs.
function(facedir_suite name)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-suite $<TARGET_FILE:facedir_tests> ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()

foreach(name base image model data face scenes report threads classify batch train usage video decoding live desktop signals)
  facedir_suite(${name})
endforeach()
facedir_suite(real-cmu cmu/trainset)
facedir_suite(real-general cmu pointing04 genki4k mtfl cfp rooms)
facedir_suite(real-crowds wider.csv wider fairface pets cmu pointing04 genki4k mtfl cfp clips)
facedir_suite(real-clips clips pointing04)
facedir_suite(real-yunet yunet)

if(NOT FACEDIR_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install-test ${PROJECT_BINARY_DIR})
endif()

# Never linked: it only tells the linter how to compile these.
add_library(facedir_linted OBJECT fuzz/fuzz.cpp consumer/main.cpp ../src/web/core.cpp
            ../src/web/slim_model.cpp)
target_link_libraries(facedir_linted PRIVATE facedir_report facedir)
set_target_properties(facedir_linted PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
if(FACEDIR_SANITIZE MATCHES fuzzer)
  add_executable(facedir_fuzz fuzz/fuzz.cpp)
  target_link_libraries(facedir_fuzz PRIVATE facedir_data)
  target_link_options(facedir_fuzz PRIVATE -fsanitize=fuzzer)
endif()
