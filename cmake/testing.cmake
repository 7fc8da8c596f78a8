# What the tests, examples and benchmarks share. A test whose tool is missing says so and skips.
enable_testing()

function(cltick_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
else()
  unset(CMAKE_CXX_COMPILER CACHE) # Look again next time.
endif()

find_program(CLTICK_CLANG clang)
mark_as_advanced(CLTICK_CLANG)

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
