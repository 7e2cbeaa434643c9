# The page is copied to page/ in the build folder, beside core.js.
set(page ${PROJECT_BINARY_DIR}/page)

add_executable(facedir_slim_model slim_model.cpp)
target_link_libraries(facedir_slim_model PRIVATE facedir_model)
target_link_options(facedir_slim_model PRIVATE -sNODERAWFS -O1)
set(slim_models)
foreach(name general classic-face)
  add_custom_command(OUTPUT ${name}.model COMMAND facedir_slim_model ${name} ${name}.model
                     DEPENDS facedir_slim_model)
  list(APPEND slim_models ${CMAKE_CURRENT_BINARY_DIR}/${name}.model)
endforeach()
file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/classic.model)  # which the page does not offer
set_source_files_properties(../model/built_in.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS FACEDIR_MODEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
  OBJECT_DEPENDS "${slim_models}")

# One script holds the module and the weights, so that the page needs no leave to fetch anything.
add_executable(facedir_web core.cpp ../model/built_in.cpp)
target_link_libraries(facedir_web PRIVATE facedir_learn)
target_link_options(facedir_web PRIVATE --no-entry -sSINGLE_FILE -sEXPORT_ES6 -sENVIRONMENT=worker
  -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sALLOW_TABLE_GROWTH -sINITIAL_MEMORY=32MB
  -sEXPORTED_FUNCTIONS=_facedir_payload,_facedir_call,_facedir_on_epoch
  -sEXPORTED_RUNTIME_METHODS=ccall,addFunction)
set_target_properties(facedir_web PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY ${page})

file(GLOB page_files CONFIGURE_DEPENDS page/*)
list(FILTER page_files EXCLUDE REGEX [[\.ts$]])
file(GLOB samples ${PROJECT_SOURCE_DIR}/datasets/samples/*/*.jpg)
add_custom_target(facedir_page ALL
  COMMAND ${CMAKE_COMMAND} -E make_directory ${page}/samples
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${page_files} ${page}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${samples} ${page}/samples)
add_dependencies(facedir_page facedir_web)
