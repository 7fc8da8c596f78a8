add_library(
  conformance_objects OBJECT
  clock.c rig.c rules/command.c rules/duration.c rules/event.c rules/primitive.c rules/query.c
  rules/queue.c rules/timer.c runner/main.c runner/report.c runner/run.c runner/verdict.c)
target_include_directories(conformance_objects PRIVATE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/include ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(conformance_objects PRIVATE CL_USE_DEPRECATED_OPENCL_1_1_APIS
                                                       CL_USE_DEPRECATED_OPENCL_1_2_APIS)

# The runner knows only the loader. Its twin comes through the link door.
add_executable(cltick-conformance)
target_link_libraries(cltick-conformance PRIVATE conformance_objects OpenCL::OpenCL)
add_executable(cltick-conformance-linked)
target_link_libraries(cltick-conformance-linked PRIVATE conformance_objects cltick)

# They compare times with the host's clock, so nothing runs beside them.
function(add_conformance_test name driver)
  cltick_add_test(conformance.${name} ${driver} ${ARGN})
  set_tests_properties(conformance.${name}.${driver} PROPERTIES RUN_SERIAL ON)
endfunction()

set(layer OPENCL_LAYERS=$<TARGET_FILE:cltick>)
foreach(driver pocl rusticl)
  add_conformance_test(layer ${driver} ENVIRONMENT ${layer} LABELS conformance
                       COMMAND cltick-conformance --require-cltick --junit layer.${driver}.xml)
  add_conformance_test(link ${driver} LABELS conformance nosan
                       COMMAND cltick-conformance-linked --require-cltick --junit link.${driver}.xml)
endforeach()

# rusticl is where cltick does the most, so the ways of stacking it are tried there.
function(add_stacking_test name program)
  add_conformance_test(${name} rusticl ENVIRONMENT ${ARGN} LABELS conformance nosan
                       COMMAND ${program} --require-cltick command.*read* query
                               primitive.advertised)
endfunction()
add_stacking_test(both_doors cltick-conformance-linked ${layer})
add_stacking_test(above_a_layer cltick-conformance
                  OPENCL_LAYERS=$<TARGET_FILE:test_spy>:$<TARGET_FILE:cltick>)
add_stacking_test(below_a_layer cltick-conformance ${layer}:$<TARGET_FILE:test_spy>)

if(CLTICK_COMMAND)
  add_conformance_test(recorded pocl LABELS conformance nosan
                       COMMAND ${PROJECT_BINARY_DIR}/bin/cltick run -o recorded.cltick --
                               $<TARGET_FILE:cltick-conformance> --require-cltick)
endif()

# The fake driver plays each driver whose hardware CI lacks. It computes nothing and has no rectangles,
# and pocl-cuda's own polling never ends.
foreach(personality unknown rocm rocm-suspended intel-gpu rusticl-23.1 rusticl-26 zink clvk
                    pocl-cuda pocl-remote)
  set(events event)
  if(personality STREQUAL pocl-cuda)
    set(events "event.[!p]*")
  endif()
  add_conformance_test(${personality} fake LABELS conformance nosan
                       ENVIRONMENT ${layer} OCL_ICD_VENDORS=$<TARGET_FILE:fake_driver>
                                   FAKE_PERSONALITY=${personality}
                       COMMAND cltick-conformance --require-cltick "command.*[!t]" duration query
                               ${events} queue timer)
endforeach()

# The suite must be able to fail. Later releases of Mesa have true times of their own.
add_conformance_test(fails_without_cltick rusticl LABELS conformance nosan
                     COMMAND cltick-conformance command.kernel query.pending)
set_property(TEST conformance.fails_without_cltick.rusticl
             PROPERTY PASS_REGULAR_EXPRESSION "0 passed, 2 failed")
set_property(TEST conformance.fails_without_cltick.rusticl
             APPEND PROPERTY SKIP_REGULAR_EXPRESSION "driver (2[3-9]|[3-9][0-9])[.]")
