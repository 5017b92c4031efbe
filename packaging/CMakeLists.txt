# What is installed, and the two packages: `cpack -G DEB` and `cpack -G TGZ`.

include(CMakePackageConfigHelpers)

# The tarball keeps other projects' libraries in lib/stowage. Unlike a RUNPATH, an RPATH also finds what they need.
file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(stowage kubectl-stowage PROPERTIES INSTALL_RPATH $ORIGIN/${libraries_from_program}/stowage)
set_target_properties(stowage_shared PROPERTIES INSTALL_RPATH $ORIGIN/stowage)
set_target_properties(stowage kubectl-stowage stowage_shared PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                                                        INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET stowage kubectl-stowage stowage_shared APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS stowage kubectl-stowage)
install(TARGETS stowage_shared stowage_static EXPORT stowage INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../api/stowage.h TYPE INCLUDE)
install(DIRECTORY ../deploy ../examples ../schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/stowage
        USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES ../README.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ../docs TYPE DOC)

# The man page and the completions. Making them means running a program that was built here.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_executable(describe describe.c man_page.c bash_completion.c zsh_completion.c)
  target_link_libraries(describe PRIVATE stowage_internal)
  add_custom_command(OUTPUT stowage.1 stowage.bash _stowage COMMAND describe stowage.1 stowage.bash _stowage
                     DEPENDS describe)
  add_custom_target(descriptions ALL DEPENDS stowage.1)

  set(made ${CMAKE_CURRENT_BINARY_DIR})
  install(FILES ${made}/stowage.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}/stowage.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME stowage)
  install(FILES ${made}/_stowage DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()

# stowage.pc and the CMake package find the rest from where they stand, so a prefix can be moved.
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
list(JOIN stowage_link_flags " " static_link_line)
configure_file(stowage.pc.in stowage.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stowage.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stowage)
write_basic_package_version_file(stowageConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT stowage NAMESPACE stowage:: FILE stowageConfig.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stowageConfigVersion.cmake DESTINATION ${package_folder})

configure_file(bundle.cmake.in bundle.cmake.half @ONLY)
file(GENERATE OUTPUT bundle.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake.half)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake COMPONENT bundle EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/generators.cmake)
set(CPACK_PACKAGE_FILE_NAME stowage-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The stowage authors")
set(CPACK_PACKAGE_DESCRIPTION "Reads a dump of a cluster and says which nodes to add, which can go, and where
each pod would land. Includes the kubectl plugin, and libstowage with its header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
