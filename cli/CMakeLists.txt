pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
# For C++ names. libstdc++ could do it too, but once that is loaded, Intel's runtime cannot load its own.
find_library(CLTICK_LIBIBERTY iberty REQUIRED)

# All that reads a recording, which the fuzzer also links.
add_library(cltick_reports STATIC
  diff.c output.c progress.c table.c
  analysis/analysis.c analysis/builds.c analysis/comparison.c analysis/definitions.c
  analysis/findings.c analysis/intervals.c analysis/memory.c analysis/names.c analysis/pairing.c
  analysis/placement.c analysis/places.c analysis/profile.c analysis/statistics.c
  analysis/summary.c analysis/symbols.c analysis/timeline.c analysis/usage.c analysis/walk.c
  recording/decode.c recording/header.c recording/ranks.c recording/reader.c
  report/chrome.c report/csv.c report/folded.c report/html.c report/json.c report/page.c
  report/page_commands.c report/page_host.c report/page_overview.c report/page_timeline.c
  report/report.c report/selection.c report/text.c
  ../runtime/os/file.c ../runtime/os/process.c ../runtime/os/shared_file.c ../runtime/trace/writer.c)
target_include_directories(cltick_reports PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                                                 ${OpenCL_INCLUDE_DIRS})
target_link_libraries(cltick_reports PUBLIC PkgConfig::JANSSON m
                      PRIVATE PkgConfig::LIBDW ${CLTICK_LIBIBERTY})

add_executable(cltick_cli main.c loader.c locate.c
  doctor/commands.c doctor/doctor.c doctor/isolate.c doctor/measures.c doctor/page.c doctor/rig.c
  run/child.c run/injection.c run/run.c run/sentinel.c run/staging.c
  run/substitute.c run/target.c
  tune/answers.c tune/cases.c tune/save.c tune/search.c tune/trial.c tune/tune.c
  ../runtime/primitives/device/tuning.c)
set_target_properties(cltick_cli PROPERTIES OUTPUT_NAME cltick)
target_include_directories(cltick_cli SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${UTHASH_INCLUDE_DIR})
add_dependencies(cltick_cli cltick)
target_link_libraries(cltick_cli PRIVATE cltick_reports Threads::Threads ${CMAKE_DL_LIBS})

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(cltick_cli PRIVATE CLTICK_BIN_TO_LIB="${bin_to_lib}"
                           CLTICK_LIBRARY_NAME="$<TARGET_SONAME_FILE_NAME:cltick>")
