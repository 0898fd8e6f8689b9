# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS specula specula_core specula_shared EXPORT specula INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/specula TYPE INCLUDE)
install(FILES ${specula_FLAT_INCLUDE} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/specula)
install(FILES LICENSE TYPE DOC RENAME copyright)
if(SPECULA_COMMAND)
  install(TARGETS specula_command)
  install(FILES docs/specula.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  configure_file(cmake/seal_archives.cmake.in seal_archives.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/seal_archives.cmake)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/specula)
install(EXPORT specula NAMESPACE specula:: FILE specula-targets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/specula-config.cmake.in package/specula-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(package/specula-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

# Paths are relative to the file, so the prefix may be chosen at install time or moved afterwards.
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library specula specula-core)
  configure_file(cmake/specula.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Specula authors")
  set(CPACK_PACKAGE_DESCRIPTION "A library for Vulkan and OpenGL engines, its shader include, and a command
that places, bakes, previews and checks probes for glTF scenes.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libvulkan-dev)
  include(CPack)
endif()
