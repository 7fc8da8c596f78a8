pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

file(GLOB doctor_sources CONFIGURE_DEPENDS doctor*.c doctor/*.c)
add_executable(cltick_cli main.c output.c table.c ${doctor_sources})
set_target_properties(cltick_cli PROPERTIES OUTPUT_NAME cltick)
add_dependencies(cltick_cli cltick)
target_include_directories(cltick_cli PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                                              ${OpenCL_INCLUDE_DIRS})
target_link_libraries(cltick_cli PRIVATE PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS} m)
target_sources(cltick_cli PRIVATE locate.c)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(cltick_cli PRIVATE CLTICK_BIN_TO_LIB="${bin_to_lib}"
                           CLTICK_LIBRARY_NAME="$<TARGET_SONAME_FILE_NAME:cltick>")
if(doctor_sources)
  target_compile_definitions(cltick_cli PRIVATE CLTICK_HAS_DOCTOR)
  target_link_libraries(cltick_cli PRIVATE OpenCL::OpenCL)
endif()
