add_library(
  conformance_objects OBJECT
  clock.c rig.c rules/command.c rules/duration.c rules/event.c rules/primitive.c rules/query.c
  rules/queue.c rules/timer.c runner/main.c runner/report.c runner/run.c)
target_include_directories(conformance_objects PRIVATE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/include ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(conformance_objects PRIVATE CL_USE_DEPRECATED_OPENCL_1_1_APIS
                                                       CL_USE_DEPRECATED_OPENCL_1_2_APIS)

# The runner knows only the loader. Its twin comes through the link door.
add_executable(cltick-conformance)
target_link_libraries(cltick-conformance PRIVATE conformance_objects OpenCL::OpenCL)
add_executable(cltick-conformance-linked)
target_link_libraries(cltick-conformance-linked PRIVATE conformance_objects cltick)
