add_executable(cltick-bench-launches launches.c)
target_link_libraries(cltick-bench-launches PRIVATE test_rig OpenCL::OpenCL)

pkg_check_modules(CLBLAST QUIET IMPORTED_TARGET clblast)
if(CLBLAST_FOUND)
  add_executable(cltick-bench-gemm gemm.c)
  target_link_libraries(cltick-bench-gemm PRIVATE test_rig PkgConfig::CLBLAST OpenCL::OpenCL)
endif()
