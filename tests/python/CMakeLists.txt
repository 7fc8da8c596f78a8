if(CLTICK_PYTHON)
  execute_process(COMMAND ${CLTICK_PYTHON} -c "import hypothesis" RESULT_VARIABLE failed ERROR_QUIET)
endif()
if(NOT CLTICK_PYTHON OR failed)
  cltick_add_skipped_test(python "no Python has PyOpenCL and Hypothesis")
  return()
endif()

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
cltick_add_test(python pocl LABELS python nosan ENVIRONMENT ${environment}
                COMMAND ${CLTICK_PYTHON} -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR})
cltick_add_test(example.orders pocl LABELS examples nosan ENVIRONMENT ${environment}
                COMMAND ${CLTICK_PYTHON} ${PROJECT_SOURCE_DIR}/examples/python/orders.py)
