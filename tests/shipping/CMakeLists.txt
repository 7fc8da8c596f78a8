# The sanitizers' builds are not what ships, and programs made without them cannot load them.
function(add_shipping_test name script)
  cltick_add_test(shipping.${name} pocl COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN}
                  ENVIRONMENT CC=${CMAKE_C_COMPILER} LABELS shipping nosan)
endfunction()

foreach(form prefix TGZ DEB)
  add_shipping_test(${form} installed.sh ${PROJECT_BINARY_DIR} ${form})
  # CPack and the install script both write into the build folder.
  set_tests_properties(shipping.${form}.pocl PROPERTIES RESOURCE_LOCK install)
endforeach()
add_shipping_test(fetch-content fetch_content.sh ${PROJECT_SOURCE_DIR})
add_shipping_test(exports exports.sh $<TARGET_FILE:cltick> ${PROJECT_SOURCE_DIR}/include/cltick.h
                  ${OpenCL_LIBRARY})
add_shipping_test(no_circles no_circles.sh $<TARGET_OBJECTS:cltick>)

add_shipping_test(header header.sh ${PROJECT_SOURCE_DIR}/include ${OpenCL_INCLUDE_DIR}
                  ${CMAKE_C_COMPILER} $<$<BOOL:${CLTICK_CLANG}>:${CLTICK_CLANG}>)

find_path(OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
find_path(BOOST_COMPUTE_DIR boost/compute.hpp)
if(CMAKE_CXX_COMPILER AND OPENCL_HPP_DIR AND BOOST_COMPUTE_DIR)
  add_shipping_test(manual manual.sh ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIR}
                    ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER})
  add_executable(test_cpp cpp.cpp)
  target_compile_features(test_cpp PRIVATE cxx_std_20)
  # Optimising Boost.Compute would take most of this test's time.
  target_compile_options(test_cpp PRIVATE -O0)
  target_include_directories(test_cpp SYSTEM PRIVATE ${OPENCL_HPP_DIR} ${BOOST_COMPUTE_DIR})
  target_link_libraries(test_cpp PRIVATE cltick)
  cltick_add_test(shipping.cpp pocl COMMAND test_cpp LABELS shipping)
else()
  cltick_add_skipped_test(shipping.cpp "no C++ compiler, CL/opencl.hpp or Boost.Compute")
endif()

add_shipping_test(32_bits 32_bits.sh ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIR})

add_executable(test_plugin_host plugin/host.c)
target_link_libraries(test_plugin_host PRIVATE ${CMAKE_DL_LIBS})
add_library(test_plugin MODULE plugin/plugin.c)
target_link_libraries(test_plugin PRIVATE test_rig OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_shipping_test(loaders loaders.sh $<TARGET_FILE:cltick_cli> $<TARGET_FILE:cltick>
                  ${OpenCL_LIBRARY} $<TARGET_FILE:test_plugin_host> $<TARGET_FILE:test_plugin>
                  $<TARGET_FILE:fake_driver>)

add_executable(test_layout layout.c)
target_link_libraries(test_layout PRIVATE test_support cltick)
add_test(NAME shipping.layout COMMAND test_layout)
set_tests_properties(shipping.layout PROPERTIES LABELS shipping SKIP_RETURN_CODE 77)

# Never run: the consumer is here for the compiler's warnings and for clang-tidy.
add_library(consumer_warnings OBJECT consumer/main.c)
target_link_libraries(consumer_warnings PRIVATE cltick)

cltick_add_test(example.demo pocl LABELS examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/demo.sh
                $<TARGET_FILE:cltick-demo> $<TARGET_FILE:cltick>)
cltick_add_test(example.demo rusticl LABELS examples nosan
                ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:cltick>
                COMMAND cltick-demo ${PROJECT_SOURCE_DIR}/include/cltick.h)
cltick_add_test(bench pocl LABELS bench COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bench.sh
                $<TARGET_FILE:cltick-bench> ${PROJECT_SOURCE_DIR})
add_shipping_test(no_kernels no_kernels.sh $<TARGET_FILE_DIR:cltick-bench> $<TARGET_FILE:cltick>
                  $<TARGET_FILE:test_spy>)
add_shipping_test(tune tune.sh $<TARGET_FILE:cltick_cli> $<TARGET_FILE:test_spy>
                  $<TARGET_FILE:test_primitives>)
