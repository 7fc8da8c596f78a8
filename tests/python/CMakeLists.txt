if(CLTICK_PYTHON)
  execute_process(COMMAND ${CLTICK_PYTHON} -c "import hypothesis" RESULT_VARIABLE failed ERROR_QUIET)
endif()
if(NOT CLTICK_PYTHON OR failed)
  cltick_add_skipped_test(python "no Python has PyOpenCL and Hypothesis")
  return()
endif()

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
set(unittest ${CMAKE_COMMAND} -E chdir ${CMAKE_CURRENT_SOURCE_DIR} ${CLTICK_PYTHON} -m unittest)
list(APPEND environment HYPOTHESIS_STORAGE_DIRECTORY=${CMAKE_CURRENT_BINARY_DIR}/hypothesis)
cltick_add_test(python.calls pocl LABELS python nosan ENVIRONMENT ${environment}
                COMMAND ${unittest} test_general.Calls test_timing)
# These build a hundred programs, which Oclgrind does in a quarter of PoCL's time.
set(quick_compiler pocl)
if(CLTICK_ICD_oclgrind)
  set(quick_compiler oclgrind)
endif()
cltick_add_test(python.results ${quick_compiler} LABELS python nosan slow
                ENVIRONMENT ${environment} OCLGRIND_DATA_RACES=0
                COMMAND ${unittest} test_general.Forms test_numpy test_docs)
cltick_add_test(example.orders pocl LABELS examples nosan ENVIRONMENT ${environment}
                COMMAND ${CLTICK_PYTHON} ${PROJECT_SOURCE_DIR}/examples/python/orders.py)
