# Installation, find_package support and the Debian package.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/facedir)
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/facedir)
install(TARGETS facedir_program)
install(TARGETS facedir EXPORT facedir)
install(EXPORT facedir NAMESPACE facedir:: FILE facedir-targets.cmake DESTINATION ${config_folder})
install(FILES src/api/facedir/facedir.hpp DESTINATION ${headers})
install(FILES src/face/face.hpp DESTINATION ${headers}/face)
install(FILES src/live/event.hpp DESTINATION ${headers}/live)
write_basic_package_version_file(facedir-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES tools/cmake/facedir-config.cmake tools/cmake/opencv.cmake
              ${PROJECT_BINARY_DIR}/facedir-config-version.cmake DESTINATION ${config_folder})
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY models TYPE DOC PATTERN *.model EXCLUDE)
install(FILES datasets/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/datasets)

# The program writes these itself, from its own options.
install(CODE "
  execute_process(COMMAND \"$<TARGET_FILE:facedir_program>\" help --man
    OUTPUT_FILE \"${PROJECT_BINARY_DIR}/facedir.1\" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND \"$<TARGET_FILE:facedir_program>\" help --completion
    OUTPUT_FILE \"${PROJECT_BINARY_DIR}/facedir.bash\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/facedir.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/facedir.bash RENAME facedir
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The facedir maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Finds faces in pictures, videos and cameras, and says whether each \
points left,\nright, up, down or straight. Includes the models, a trainer and a C++ library.\n\
The models were trained on WIDER FACE (CC BY-NC-ND 4.0), and are for non-commercial use only.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libopencv-core-dev)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/refuse_native_package.cmake)
set(CPACK_FACEDIR_NATIVE ${FACEDIR_NATIVE})
include(CPack)
