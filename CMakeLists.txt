cmake_minimum_required(VERSION 3.21)
project(cltick VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "True OpenCL event times, and parallel primitives timed by them")

include(CMakeDependentOption)
option(CLTICK_COMMAND "Build the cltick command, which needs Jansson, libdw and libiberty"
       ${PROJECT_IS_TOP_LEVEL})
option(CLTICK_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(CLTICK_DEVELOPER "Build the tests, examples and benchmarks"
                       ${PROJECT_IS_TOP_LEVEL} "CLTICK_COMMAND;CLTICK_INSTALL" OFF)
option(CLTICK_DEMO "Build the demo, which needs none of the tests' packages" OFF)
option(CLTICK_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

include(GNUInstallDirs)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# A parent project's choice of OpenCL version is for its own code. Recent Khronos headers declare
# command buffers only on request.
set_directory_properties(PROPERTIES COMPILE_DEFINITIONS
                         "_GNU_SOURCE;CL_TARGET_OPENCL_VERSION=300;CL_ENABLE_BETA_EXTENSIONS")
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wconversion;-Wformat=2;-Wundef;-Wvla>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<AND:$<BOOL:${CLTICK_WERROR}>,$<COMPILE_LANGUAGE:C,CXX>>:-Werror>")
include(cmake/sanitize.cmake)

add_library(cltick SHARED)
add_library(cltick::cltick ALIAS cltick)
set_target_properties(cltick PROPERTIES VERSION ${PROJECT_VERSION}
                                        SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(cltick PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(cltick PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The link door opens only if cltick comes before the loader, which a user's project may have named
# first. Link options precede all libraries.
set(link_first [[SHELL:-Wl,--push-state,--no-as-needed "$<TARGET_FILE:cltick::cltick>" -Wl,--pop-state]])
if(PROJECT_IS_TOP_LEVEL)
  set(link_first $<INSTALL_INTERFACE:${link_first}>)
endif()
target_link_options(cltick INTERFACE ${link_first})

add_subdirectory(runtime)
add_subdirectory(icd)
add_subdirectory(kernels)
if(CLTICK_COMMAND)
  add_subdirectory(cli)
endif()

if(SKBUILD OR CLTICK_DEVELOPER)
  add_subdirectory(python)
endif()

if(CLTICK_INSTALL)
  include(cmake/install.cmake)
endif()
if(CLTICK_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()

if(CLTICK_DEVELOPER)
  include(cmake/testing.cmake)
  add_subdirectory(tests)
  add_subdirectory(conformance)
  add_subdirectory(bench)
endif()
if(CLTICK_DEVELOPER OR CLTICK_DEMO)
  add_subdirectory(examples)
endif()
