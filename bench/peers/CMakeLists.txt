# Each peer is a module that cltick-bench loads if it is there.

function(add_peer name)
  set(target cltick-bench-${name})
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(${target} MODULE ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES PREFIX "" CXX_STANDARD 17 CUDA_STANDARD 17)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-g0>)
  target_link_libraries(${target} PRIVATE OpenCL::OpenCL ${arg_LIBRARIES})
  message(STATUS "Benchmark peer: ${name}")
endfunction()

find_package(Boost CONFIG QUIET)
if(Boost_FOUND)
  add_peer(boost SOURCES boost.cpp LIBRARIES Boost::headers)
endif()

find_package(TBB CONFIG QUIET)
if(TBB_FOUND)
  add_peer(tbb SOURCES tbb.cpp LIBRARIES TBB::tbb)
  # Like an OpenCL kernel, it is compiled for the processor that runs it.
  target_compile_options(cltick-bench-tbb PRIVATE -O3 -march=native -fopenmp-simd)
endif()

pkg_check_modules(HIGHWAY QUIET IMPORTED_TARGET libhwy-contrib libhwy)
if(HIGHWAY_FOUND)
  add_peer(highway SOURCES highway.cpp LIBRARIES PkgConfig::HIGHWAY)
endif()
if(HIGHWAY_FOUND AND TBB_FOUND)
  add_peer(highway-all SOURCES highway_all.cpp LIBRARIES PkgConfig::HIGHWAY TBB::tbb)
  target_compile_options(cltick-bench-highway-all PRIVATE -O3 -march=native)
endif()

if(CLTICK_PYTHON)
  set(Python3_EXECUTABLE ${CLTICK_PYTHON})
  find_package(Python3 QUIET COMPONENTS Interpreter Development.Embed)
endif()
if(Python3_FOUND)
  add_peer(pyopencl SOURCES pyopencl.c LIBRARIES Python3::Python)
  target_compile_definitions(cltick-bench-pyopencl PRIVATE PYTHON_EXECUTABLE="${CLTICK_PYTHON}"
                             BENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}/bench")
  set_property(SOURCE pyopencl.c
               PROPERTY OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/pyopencl_peer.py)
endif()

include(CheckSourceCompiles)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 90-real CACHE STRING "The GPUs that CUB is compiled for")
  enable_language(CUDA)
  # Checked each time, since the flags may have come to name a newer CUB.
  unset(HAS_NEW_CUB CACHE)
  check_source_compiles(CUDA "#include <cub/version.cuh>
    static_assert(CUB_VERSION >= 300500);
    int main() {}" HAS_NEW_CUB)
  if(HAS_NEW_CUB)
    add_peer(cub SOURCES cub.cu cub_ordered.cu cub_rows.cu cub_scan.cu cub_select.cu cub_sort.cu)
  else()
    message(STATUS "Leaving out the benchmark peer cub, which needs CUB 3.5")
  endif()
endif()
