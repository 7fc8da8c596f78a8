# The programs that the tests record.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
add_executable(subject subject/subject.c subject/habits.c subject/orderly.c subject/unruly.c)
target_link_libraries(subject PRIVATE test_rig OpenCL::OpenCL Threads::Threads)
add_executable(opens_loader subject/opens_loader.c)
target_link_libraries(opens_loader PRIVATE ${CMAKE_DL_LIBS})
add_library(plain_loader MODULE subject/plain_loader.c)
target_link_libraries(plain_loader PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(opens_loader PRIVATE ${OpenCL_INCLUDE_DIRS})
target_include_directories(plain_loader PRIVATE ${OpenCL_INCLUDE_DIRS})
add_executable(counts_signals subject/counts_signals.c)
target_compile_options(subject PRIVATE -g)
if(CMAKE_CXX_COMPILER)
  add_executable(templated subject/templated.cpp)
  target_compile_options(templated PRIVATE -g -O2)
  target_link_libraries(templated PRIVATE test_rig OpenCL::OpenCL)
  set_target_properties(templated PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${programs})
  add_dependencies(subject templated)
endif()
add_library(failing_malloc MODULE failing_malloc.c)
set_target_properties(subject opens_loader plain_loader failing_malloc counts_signals PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${programs} LIBRARY_OUTPUT_DIRECTORY ${programs})

add_executable(test_profiler main.c forge.c reading.c budgets.c diffs.c files.c losses.c memory.c programs.c
                             recording.c reports.c running.c signals.c sites.c)
target_link_libraries(test_profiler PRIVATE test_support cltick_reports)
target_compile_definitions(test_profiler PRIVATE PROGRAMS_DIR="${programs}"
                           SOURCE_DIR="${PROJECT_SOURCE_DIR}" PYTHON="${CLTICK_PYTHON}"
                           PYTHON_PACKAGES="${PROJECT_BINARY_DIR}/python")
add_dependencies(test_profiler cltick_cli subject opens_loader plain_loader failing_malloc counts_signals)

function(add_profiler_test name driver)
  cltick_add_test(profiler.${name} ${driver} COMMAND test_profiler ENVIRONMENT CK_RUN_CASE=${name}
                  LABELS profiler ${ARGN})
endfunction()

foreach(name recording losses running signals programs reports budgets diffs files sites)
  add_profiler_test(${name} pocl)
endforeach()
add_profiler_test(threads pocl threads)
# These preload an allocator, or run programs that were built without the sanitizers.
add_profiler_test(memory pocl nosan)
add_profiler_test(foreign pocl nosan)
add_profiler_test(recording rusticl nosan)

# docs/recording-format.md says how to run it.
option(CLTICK_FUZZ "Build the recording reader's fuzzer, which needs Clang" OFF)
add_library(fuzz_entry OBJECT fuzz.c)
target_link_libraries(fuzz_entry PUBLIC cltick_reports)
target_compile_definitions(fuzz_entry PRIVATE
                           FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/recordings/version-1")
if(CLTICK_FUZZ)
  target_compile_options(cltick_reports PUBLIC -fsanitize=fuzzer-no-link)
  target_link_options(cltick_reports PUBLIC -fsanitize=fuzzer-no-link)
  add_executable(fuzz_reader)
  target_link_libraries(fuzz_reader PRIVATE fuzz_entry)
  target_link_options(fuzz_reader PRIVATE -fsanitize=fuzzer)
endif()
