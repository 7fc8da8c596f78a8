# A privileged process ignores $ORIGIN, and this one is also run as a copy elsewhere.
add_executable(test_first_call first_call.c)
target_link_libraries(test_first_call PRIVATE test_spy cltick)
set_target_properties(test_first_call PROPERTIES BUILD_RPATH_USE_ORIGIN OFF)

add_executable(test_from_outside main.c disk_cache.c environment.c)
target_link_libraries(test_from_outside PRIVATE test_support)
add_dependencies(test_from_outside test_first_call)
# The tests move HOME, and PoCL's own cache must not move with it.
set(pocl_cache POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache)
cltick_add_test(abuse.disk_cache pocl COMMAND test_from_outside
                ENVIRONMENT CK_RUN_SUITE=DiskCache CLTICK_CHECK=never ${pocl_cache} LABELS abuse)
# Sanitizers cannot read their options in a privileged process.
cltick_add_test(abuse.environment pocl COMMAND test_from_outside
                ENVIRONMENT CK_RUN_SUITE=Environment ${pocl_cache} LABELS abuse nosan)

add_library(test_fragile_cltick SHARED fragile.c $<TARGET_OBJECTS:cltick>
                                       $<TARGET_OBJECTS:cltick_kernels>)
target_include_directories(test_fragile_cltick PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_fragile_cltick PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set(wrapped malloc calloc realloc reallocarray aligned_alloc strdup strndup open_memstream
            scandirat free)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(test_fragile_cltick PRIVATE ${wrapped} LINKER:-Bsymbolic)

add_executable(test_failures failures.c)
target_link_libraries(test_failures PRIVATE primitive_trials test_support test_fragile_cltick test_spy
                                            OpenCL::OpenCL fake_driver)
foreach(driver fake pocl)
  cltick_add_test(abuse.failures ${driver} COMMAND test_failures
                  ENVIRONMENT CLTICK_KERNELS=portable LABELS abuse)
endforeach()

add_executable(test_soak soak.c)
target_link_libraries(test_soak PRIVATE primitive_trials cltick Threads::Threads)
if(CLTICK_SANITIZE)
  set(shorter TEST_COMMANDS=50000)
endif()
cltick_add_test(abuse.soak pocl COMMAND test_soak ENVIRONMENT ${shorter} LABELS abuse threads)

add_executable(test_process_ends process_ends.c)
target_link_libraries(test_process_ends PRIVATE primitive_trials cltick Threads::Threads)

add_executable(test_unloading unloading.c)
target_link_libraries(test_unloading PRIVATE test_support Threads::Threads ${CMAKE_DL_LIBS})

foreach(driver pocl rusticl)
  cltick_add_test(abuse.process_ends ${driver} COMMAND test_process_ends LABELS abuse nosan)
  cltick_add_test(abuse.unloading ${driver} COMMAND test_unloading $<TARGET_FILE:cltick>
                  LABELS abuse nosan)
endforeach()
