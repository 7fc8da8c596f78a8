pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# All that reads a recording, which the fuzzer also links.
add_library(cltick_reports STATIC
  diff.c output.c progress.c table.c
  analysis/definitions.c analysis/idleness.c analysis/intervals.c analysis/names.c
  analysis/pairing.c analysis/placement.c analysis/profile.c analysis/statistics.c
  analysis/summary.c analysis/walk.c
  recording/decode.c recording/header.c recording/reader.c ../runtime/os/process.c
  report/chrome.c report/csv.c report/json.c report/report.c
  report/table_cells.c report/table_page.c report/table_rows.c report/table_timeline.c)
target_include_directories(cltick_reports PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                                                 ${OpenCL_INCLUDE_DIRS})
target_link_libraries(cltick_reports PUBLIC PkgConfig::JANSSON m)

add_executable(cltick_cli main.c loader.c locate.c
  doctor/commands.c doctor/doctor.c doctor/isolate.c doctor/measures.c doctor/page.c doctor/rig.c
  run/child.c run/injection.c run/run.c run/sentinel.c run/staging.c
  run/substitute.c run/target.c)
set_target_properties(cltick_cli PROPERTIES OUTPUT_NAME cltick)
add_dependencies(cltick_cli cltick)
target_link_libraries(cltick_cli PRIVATE cltick_reports Threads::Threads ${CMAKE_DL_LIBS})

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(cltick_cli PRIVATE CLTICK_BIN_TO_LIB="${bin_to_lib}"
                           CLTICK_LIBRARY_NAME="$<TARGET_SONAME_FILE_NAME:cltick>")
