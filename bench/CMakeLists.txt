option(CLTICK_BENCH_PEERS "Build the benchmark's drivers for the peers that are installed" OFF)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(cltick-bench cases.c check.c device.c first_call.c floor.c job.c main.c measure.c
                            options.c own.c report.c workload.c)
set_target_properties(cltick-bench PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_definitions(cltick-bench PRIVATE BENCH_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(cltick-bench PRIVATE test_rig cltick PkgConfig::JANSSON m ${CMAKE_DL_LIBS})
set_property(SOURCE check.c PROPERTY OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/reference.cl)
set_property(SOURCE floor.c PROPERTY OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/floor.cl)

if(CLTICK_BENCH_PEERS)
  add_subdirectory(peers)
endif()
add_subdirectory(layer)
add_subdirectory(profiler)
