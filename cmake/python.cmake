# Sets CLTICK_PYTHON to a Python that has PyOpenCL, if there is one. A distribution's package is
# for its own interpreter, which need not be the first on the path.
find_program(CLTICK_PYTHON_ON_PATH python3)
mark_as_advanced(CLTICK_PYTHON_ON_PATH)
foreach(python ${CLTICK_PYTHON_ON_PATH} /usr/bin/python3)
  if(NOT CLTICK_PYTHON)
    execute_process(COMMAND ${python} -c "import pyopencl" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      set(CLTICK_PYTHON ${python} CACHE FILEPATH "A Python that has PyOpenCL")
    endif()
  endif()
endforeach()
