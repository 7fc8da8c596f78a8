# No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cltick)
set(generated ${PROJECT_BINARY_DIR}/generated)

install(TARGETS cltick EXPORT cltick-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/cltick.h include/cltick.hpp TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

if(CLTICK_COMMAND)
  install(TARGETS cltick_cli)
  install(FILES cli/cltick.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# Not in /etc/OpenCL/layers, where it would load cltick into every program without being asked.
file(GENERATE OUTPUT ${generated}/cltick.lay CONTENT "$<TARGET_SONAME_FILE_NAME:cltick>\n")
install(FILES ${generated}/cltick.lay DESTINATION ${CMAKE_INSTALL_DATADIR}/cltick/layers)

# A project that asks for an earlier minor version still finds this one.
write_basic_package_version_file(${generated}/cltick-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT cltick-targets NAMESPACE cltick:: DESTINATION ${package_dir})
install(FILES cmake/cltick-config.cmake ${generated}/cltick-config-version.cmake
        DESTINATION ${package_dir})

# The prefix is known only at install time. Outside /usr, programs get a run path to the library.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/cltick.pc.in ${generated}/system/cltick.pc @ONLY)
set(pc_run_path " -Wl,-rpath,\${libdir}")
configure_file(cmake/cltick.pc.in ${generated}/private/cltick.pc @ONLY)
install(CODE [[
  set(cltick_place private)
  if(CMAKE_INSTALL_PREFIX STREQUAL "/usr")
    set(cltick_place system)
  endif()]])
install(FILES "${generated}/\${cltick_place}/cltick.pc"
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
