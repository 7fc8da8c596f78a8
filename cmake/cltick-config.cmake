# Defines cltick::cltick, which brings the OpenCL loader behind it.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
include(${CMAKE_CURRENT_LIST_DIR}/cltick-targets.cmake)
