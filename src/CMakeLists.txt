# Each folder is a library, and uses only those above it.
function(facedir_folder name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(facedir_${name} STATIC ${sources})
  target_link_libraries(facedir_${name} PUBLIC facedir_settings ${ARGN})
endfunction()

# The core: pixels and model bytes in, answers out. No files, threads, codecs or OpenCV.
facedir_folder(base facedir::fmt)
facedir_folder(nn facedir_base facedir::eigen)
facedir_folder(image facedir_nn)
facedir_folder(model facedir_image facedir::json)
facedir_folder(face facedir_model)
facedir_folder(live facedir_face)
facedir_folder(learn facedir_live)

# Unoptimised, the kernels keep their sums in memory, and a sanitizer checks every step.
if(FACEDIR_SANITIZE)
  target_compile_options(facedir_nn PRIVATE -O2)
endif()

set(models ${PROJECT_SOURCE_DIR}/models)
set_source_files_properties(model/built_in.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS FACEDIR_MODEL_FOLDER="${models}"
  OBJECT_DEPENDS "${models}/classic.model;${models}/classic-face.model;${models}/general.model")

if(FACEDIR_PYTHON)
  add_subdirectory(python)
endif()
if(EMSCRIPTEN)
  add_subdirectory(web)
endif()
if(FACEDIR_CORE_ONLY)
  return()
endif()

facedir_folder(system facedir_base Threads::Threads ${CMAKE_DL_LIBS})
facedir_folder(media facedir_system facedir_image facedir::opencv_imgproc facedir::opencv_core
               JPEG::JPEG PNG::PNG ${FACEDIR_LIBRARY_exif})
facedir_folder(data facedir_media facedir_learn ${FACEDIR_LIBRARY_csv})
facedir_folder(training facedir_data)
facedir_folder(report facedir_training)
facedir_folder(desktop facedir_report)

# The installed library. Only the API is visible in it.
add_library(facedir SHARED api/facedir.cpp)
add_library(facedir::facedir ALIAS facedir)
target_link_libraries(facedir PRIVATE facedir_training PUBLIC facedir::opencv_core)
target_compile_features(facedir PUBLIC cxx_std_17)
target_include_directories(facedir INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/api;${CMAKE_CURRENT_SOURCE_DIR}>"
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(facedir PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
set_target_properties(facedir PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(facedir_program ${program_sources})
target_link_libraries(facedir_program PRIVATE facedir_desktop Boost::program_options)
set_target_properties(facedir_program PROPERTIES
  OUTPUT_NAME facedir RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# What the program and the library load on demand.
set(module_folder ${CMAKE_INSTALL_LIBDIR}/facedir)
file(RELATIVE_PATH installed_modules /${CMAKE_INSTALL_BINDIR} /${module_folder})
target_compile_definitions(facedir_system PRIVATE FACEDIR_INSTALLED_MODULES="${installed_modules}")
function(facedir_module name)
  file(GLOB sources CONFIGURE_DEPENDS modules/${name}_module.cpp modules/${name}/*.cpp)
  add_library(facedir_${name}_module MODULE ${sources})
  target_link_libraries(facedir_${name}_module PRIVATE facedir_system ${ARGN} facedir::opencv_core)
  set_target_properties(facedir_${name}_module PROPERTIES
    PREFIX "" OUTPUT_NAME ${name}_module LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  add_dependencies(facedir_program facedir_${name}_module)
  if(PROJECT_IS_TOP_LEVEL)
    install(TARGETS facedir_${name}_module DESTINATION ${module_folder})
  endif()
endfunction()

facedir_module(imgcodecs facedir::opencv_imgcodecs facedir::opencv_imgproc)
facedir_module(heif ${FACEDIR_LIBRARY_heif} facedir::opencv_imgproc)
facedir_module(tiff TIFF::TIFF facedir::opencv_imgproc)
facedir_module(webp ${FACEDIR_LIBRARY_webpdemux})
add_dependencies(facedir facedir_imgcodecs_module facedir_heif_module facedir_tiff_module facedir_webp_module)
facedir_module(video ${FACEDIR_LIBRARY_avformat} ${FACEDIR_LIBRARY_avcodec} ${FACEDIR_LIBRARY_avutil}
               ${FACEDIR_LIBRARY_swscale} ${FACEDIR_LIBRARY_swresample} facedir::opencv_imgproc)
facedir_module(camera facedir::opencv_videoio)
facedir_module(window facedir::opencv_highgui)
facedir_module(desktop X11::X11 X11::Xtst X11::Xext X11::Xrandr X11::X11_xcb X11::xkbcommon
               X11::xkbcommon_X11 facedir::evdev)
set_target_properties(facedir_desktop_module PROPERTIES UNITY_BUILD OFF)  # Xlib's macros
facedir_module(sound ALSA::ALSA)
facedir_module(yunet facedir::opencv_objdetect facedir::opencv_imgproc)
facedir_module(onnx facedir_model ${FACEDIR_LIBRARY_onnx_proto} ${FACEDIR_LIBRARY_protobuf})
target_compile_definitions(facedir_onnx_module PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
