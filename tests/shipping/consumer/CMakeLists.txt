# A user's project. It takes cltick from CLTICK_URL if that is set, else from an installed package.
cmake_minimum_required(VERSION 3.21)
project(consumer C)
enable_testing()

# Its own settings must not reach cltick's build.
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)

if(CLTICK_URL)
  include(FetchContent)
  FetchContent_Declare(cltick GIT_REPOSITORY ${CLTICK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(cltick)
else()
  find_package(cltick 0.1 REQUIRED)
endif()

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE cltick::cltick)

# Many projects already link the loader, and name it first.
find_package(OpenCL REQUIRED)
add_executable(loader_first main.c)
target_link_libraries(loader_first PRIVATE OpenCL::OpenCL cltick::cltick)
