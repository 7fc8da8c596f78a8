# The demo has cltick's header but not its library.
add_executable(cltick-demo lines.c)
target_include_directories(cltick-demo PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cltick-demo PRIVATE OpenCL::OpenCL)

if(NOT CLTICK_DEVELOPER)
  return()
endif()

# An example's test is that it succeeds, and prints a line that matches.
function(add_example name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PRINTS" "LIBRARIES;LABELS")
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE cltick::cltick ${arg_LIBRARIES})
  cltick_add_test(example.${name} pocl LABELS examples ${arg_LABELS} COMMAND bash -c
                  [[out=$("$0") && echo "$out" && grep -Eq "$1" <<<"$out"]]
                  $<TARGET_FILE:example-${name}> ${arg_PRINTS})
endfunction()

add_example(first first.c PRINTS "^3 4 8 9 14$")
add_example(particles particles.c PRINTS "all correct")
add_example(sparse sparse.c PRINTS "all correct")
add_example(join join.c PRINTS "all correct")

find_path(OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
if(CMAKE_CXX_COMPILER AND OPENCL_HPP_DIR)
  add_example(bindings bindings.cpp PRINTS "sum 468750375000$")
  set_target_properties(example-bindings PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_include_directories(example-bindings SYSTEM PRIVATE ${OPENCL_HPP_DIR})
else()
  cltick_add_skipped_test(example.bindings "no C++ compiler, or no CL/opencl.hpp")
endif()

pkg_check_modules(CLBLAST QUIET IMPORTED_TARGET clblast)
if(CLBLAST_FOUND)
  add_example(gemm-range gemm_range.c PRINTS "in [2-9] commands" LIBRARIES PkgConfig::CLBLAST
              LABELS nosan)
else()
  cltick_add_skipped_test(example.gemm-range "CLBlast is not installed")
endif()
