file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS *.cl *.h)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${kernel_files}
  COMMENT "Embedding the kernels")

add_library(cltick_kernels OBJECT ${embedded})
set_target_properties(cltick_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                C_VISIBILITY_PRESET hidden)
target_include_directories(cltick_kernels PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                                                  ${OpenCL_INCLUDE_DIRS})
target_sources(cltick PRIVATE $<TARGET_OBJECTS:cltick_kernels>)
