pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(test_rig OBJECT support/rig.c)
set_target_properties(test_rig PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(test_rig PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(test_rig SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})

add_library(test_support STATIC support/harness.c support/sandbox.c support/shell.c)
target_link_libraries(test_support PUBLIC test_rig PkgConfig::CHECK)

add_library(test_spy SHARED support/poses.c support/spy.c)
target_include_directories(test_spy PUBLIC ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(test_spy PRIVATE ${CMAKE_DL_LIBS})

# The environment that selects each driver.
set(CLTICK_DRIVER_pocl OCL_ICD_VENDORS=pocl.icd)
set(CLTICK_DRIVER_rusticl OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe)
find_file(CLTICK_ICD_rusticl rusticl.icd PATHS /etc/OpenCL/vendors)
find_library(CLTICK_ICD_oclgrind oclgrind-rt-icd PATH_SUFFIXES oclgrind)
mark_as_advanced(CLTICK_ICD_rusticl CLTICK_ICD_oclgrind)
set(CLTICK_DRIVER_oclgrind OCL_ICD_VENDORS=${CLTICK_ICD_oclgrind} OCLGRIND_DATA_RACES=1)
foreach(driver pocl rusticl oclgrind)
  set(CLTICK_DRIVER_${driver} ${CLTICK_DRIVER_${driver}} PARENT_SCOPE)
endforeach()

# cltick_add_test(NAME DRIVER COMMAND command... [ENVIRONMENT name=value...] [LABELS label...])
# Exit status 77 is reported as a skip, and so is a driver that is not installed.
function(cltick_add_test name driver)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "COMMAND;ENVIRONMENT;LABELS")
  if(DEFINED CLTICK_ICD_${driver} AND NOT CLTICK_ICD_${driver})
    cltick_add_skipped_test(${name}.${driver} "${driver} is not installed")
    return()
  endif()
  add_test(NAME ${name}.${driver} COMMAND ${arg_COMMAND})
  set(environment ${CLTICK_DRIVER_${driver}} CLTICK_CACHE_DIR=${PROJECT_BINARY_DIR}/program-cache
                  XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/no-saved-shapes
                  ${arg_ENVIRONMENT})
  set_tests_properties(${name}.${driver} PROPERTIES ENVIRONMENT "${environment}"
                       LABELS "${driver};${arg_LABELS}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_subdirectory(fake_driver)
add_subdirectory(core)
add_subdirectory(primitives)
add_subdirectory(abuse)
add_subdirectory(profiler)
add_subdirectory(shipping)
add_subdirectory(python)
