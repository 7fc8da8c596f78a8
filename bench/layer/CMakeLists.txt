# These link only the loader: they stand for programs that have never heard of cltick.
add_library(bench_layer_session STATIC session.c)
target_include_directories(bench_layer_session PUBLIC ${PROJECT_SOURCE_DIR}
                                                      ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(bench_layer_session PUBLIC OpenCL::OpenCL)

add_executable(bench_layer_overhead overhead.c)
target_link_libraries(bench_layer_overhead PRIVATE bench_layer_session)

add_executable(bench_layer_truth truth.c truth_clocks.c truth_commands.c truth_kernels.c
                                 truth_traps.c)
target_link_libraries(bench_layer_truth PRIVATE bench_layer_session Threads::Threads)
