add_library(core_rig STATIC rig.c)
target_link_libraries(core_rig PUBLIC test_support Threads::Threads)
set(library $<TARGET_FILE:cltick>)

add_executable(test_core_arithmetic arithmetic.c ../../runtime/time/correlation.c
                                    ../../runtime/time/coverage.c ../../runtime/time/repair.c)
target_link_libraries(test_core_arithmetic PRIVATE test_support)
cltick_add_test(core.arithmetic host COMMAND test_core_arithmetic LABELS core)

add_executable(test_core_fake main_fake.c clocks.c extensions.c faults.c harm.c lifetimes.c spans.c
                              timestamps.c)
target_link_libraries(test_core_fake PRIVATE core_rig test_support cltick OpenCL::OpenCL fake_driver)
if(CLTICK_SANITIZE)
  set(shorter TEST_EVENTS=20000)
endif()
foreach(suite Faults Harm Extensions Clocks Spans Lifetimes Timestamps)
  string(TOLOWER ${suite} name)
  cltick_add_test(core.${name} fake COMMAND test_core_fake
                  ENVIRONMENT CK_RUN_SUITE=${suite} ${shorter} LABELS core)
endforeach()
set_property(TEST core.lifetimes.fake core.timestamps.fake APPEND PROPERTY LABELS threads)

add_executable(test_core_failures failures.c)
target_link_libraries(test_core_failures PRIVATE core_rig test_support test_fragile_cltick OpenCL::OpenCL
                                                 fake_driver)
cltick_add_test(core.failures fake COMMAND test_core_failures LABELS core)

# The same suites behind each door.
add_library(core_suites OBJECT main.c ranges.c timestamps.c traps.c)
target_link_libraries(core_suites PUBLIC core_rig)
add_executable(test_core_layer)
target_link_libraries(test_core_layer PRIVATE core_suites OpenCL::OpenCL)
add_executable(test_core_linked)
target_link_libraries(test_core_linked PRIVATE core_suites cltick)
cltick_add_test(core.linked pocl COMMAND test_core_linked LABELS core)
cltick_add_test(core.layer rusticl COMMAND test_core_layer ENVIRONMENT OPENCL_LAYERS=${library}
                LABELS core nosan)

add_executable(test_core_doorless doorless.c)
target_link_libraries(test_core_doorless PRIVATE core_rig OpenCL::OpenCL cltick)
target_link_options(test_core_doorless PRIVATE LINKER:--no-as-needed ${OpenCL_LIBRARY})
set(other_loader ${CMAKE_CURRENT_BINARY_DIR}/libOpenCL-other.so)
configure_file(${OpenCL_LIBRARY} ${other_loader} COPYONLY)
target_compile_definitions(test_core_doorless PRIVATE OTHER_LOADER="${other_loader}"
                                                      FAKE_DRIVER="$<TARGET_FILE:fake_driver>")
add_dependencies(test_core_doorless fake_driver)
cltick_add_test(core.doorless pocl COMMAND test_core_doorless LABELS core nosan)
cltick_add_test(core.doorless rusticl COMMAND test_core_doorless LABELS core nosan)

add_executable(test_core_doors doors.c)
target_link_libraries(test_core_doors PRIVATE core_rig OpenCL::OpenCL fake_driver)
add_executable(test_core_doors_linked doors.c)
target_link_libraries(test_core_doors_linked PRIVATE core_rig test_support cltick OpenCL::OpenCL fake_driver)
target_compile_definitions(test_core_doors_linked PRIVATE IS_LINKED)
set_source_files_properties(doors.c PROPERTIES COMPILE_DEFINITIONS
                                               EXPECTED_VERSION="${PROJECT_VERSION}")
set(copy ${CMAKE_CURRENT_BINARY_DIR}/second-copy.so)
add_custom_command(OUTPUT ${copy} COMMAND ${CMAKE_COMMAND} -E copy ${library} ${copy} DEPENDS cltick)
add_custom_target(core_second_copy DEPENDS ${copy})
add_dependencies(test_core_doors core_second_copy)
add_dependencies(test_core_doors_linked core_second_copy)

function(add_door_test name program door)
  cltick_add_test(core.doors.${name} fake COMMAND ${program} ${door} ENVIRONMENT ${ARGN} LABELS core)
endfunction()
add_door_test(layer test_core_doors layer OPENCL_LAYERS=${library})
add_door_test(layer_twice test_core_doors layer OPENCL_LAYERS=${library}:${library})
add_door_test(two_layers test_core_doors layer OPENCL_LAYERS=${library}:${copy})
add_door_test(linked test_core_doors_linked link)
add_door_test(linked_and_layer test_core_doors_linked layer OPENCL_LAYERS=${library})
add_door_test(linked_and_copy test_core_doors_linked layer OPENCL_LAYERS=${copy})
# LD_PRELOAD splits at spaces, so it gets bare names.
set(folders LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cltick>:${CMAKE_CURRENT_BINARY_DIR})
set(preload LD_PRELOAD=${CLTICK_SANITIZER_RUNTIME}:$<TARGET_FILE_NAME:cltick>)
add_door_test(preloaded test_core_doors link ${folders} ${preload})
add_door_test(two_preloaded test_core_doors link ${folders} ${preload}:second-copy.so)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(test_core_doctor doctor.c)
target_link_libraries(test_core_doctor PRIVATE test_support OpenCL::OpenCL PkgConfig::JANSSON)
add_dependencies(test_core_doctor cltick_cli fake_driver)
cltick_add_test(core.doctor fake COMMAND test_core_doctor fake LABELS core)
foreach(driver pocl rusticl)
  cltick_add_test(core.doctor ${driver} COMMAND test_core_doctor ${driver} LABELS core nosan
                  ENVIRONMENT $<$<STREQUAL:${driver},rusticl>:CLTICK_CHECK=never>)
endforeach()

find_library(CLTICK_CLBLAST clblast)
mark_as_advanced(CLTICK_CLBLAST)
if(CLTICK_CLBLAST)
  add_executable(test_core_gemm gemm.c)
  target_link_libraries(test_core_gemm PRIVATE core_rig cltick ${CLTICK_CLBLAST})
  cltick_add_test(core.gemm pocl COMMAND test_core_gemm LABELS core nosan)
else()
  cltick_add_skipped_test(core.gemm.pocl "CLBlast is not installed")
endif()
