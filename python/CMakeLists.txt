# Lays out the package cltick_native, which holds all that is compiled.
if(NOT SKBUILD)
  # With this folder on PYTHONPATH, `import cltick` takes the checkout and this build.
  set(native ${CMAKE_CURRENT_BINARY_DIR}/cltick_native)
  configure_file(cltick_native/__init__.py ${native}/__init__.py COPYONLY)
  file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${native}/bin SYMBOLIC)
  file(CREATE_LINK ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${native}/lib SYMBOLIC)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${native}/include SYMBOLIC)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cltick ${CMAKE_CURRENT_BINARY_DIR}/cltick SYMBOLIC)
  return()
endif()

install(FILES cltick_native/__init__.py DESTINATION cltick_native)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION cltick_native)

# A wheel holds no links, so each library is one file, under the name by which it is loaded.
set_target_properties(cltick PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
install(TARGETS cltick LIBRARY DESTINATION cltick_native/lib NAMELINK_SKIP)

# The command's libraries travel with it. Unlike RUNPATH, RPATH serves their own needs too.
set_target_properties(cltick_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
target_link_options(cltick_cli PRIVATE LINKER:--disable-new-dtags)
install(TARGETS cltick_cli DESTINATION cltick_native/bin)
# So do their licences, and those of what is compiled in.
install(CODE "
  set(copy_licences \"${CMAKE_CURRENT_SOURCE_DIR}/copy_licences.sh\"
      \"${SKBUILD_METADATA_DIR}/licenses/bundled\" \"${CLTICK_LIBIBERTY}\"
      \"${XXHASH_INCLUDE_DIR}/xxhash.h\" \"${UTHASH_INCLUDE_DIR}/uthash.h\")")
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:cltick_cli>
       RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^(ld-|ld64|lib(c|m|dl|pthread|rt)\\.so)")
  foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/cltick_native/lib/${name})
  endforeach()
  execute_process(COMMAND bash ${copy_licences} ${libraries} COMMAND_ERROR_IS_FATAL ANY)]])
