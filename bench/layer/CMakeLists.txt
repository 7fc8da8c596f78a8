# These link only the loader: they stand for programs that have never heard of cltick.
add_executable(bench_layer_overhead overhead.c)
target_link_libraries(bench_layer_overhead PRIVATE test_rig OpenCL::OpenCL)

add_executable(bench_layer_truth truth.c truth_clocks.c truth_commands.c truth_kernels.c
                                 truth_traps.c)
target_link_libraries(bench_layer_truth PRIVATE test_rig OpenCL::OpenCL Threads::Threads)
