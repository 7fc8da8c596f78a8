add_library(
  primitive_trials STATIC
  fixture/array.c fixture/pattern.c fixture/primitive.c fixture/trial.c fixture/value.c
  fixture/variant.c properties/folds.c properties/histogram.c properties/permutations.c
  properties/selections.c properties/variants.c)
target_link_libraries(primitive_trials PUBLIC test_support cltick m)

add_executable(
  test_primitives
  main.c buffers.c properties/suite.c contract/bad_arrays.c contract/bad_calls.c
  contract/commands.c contract/concurrency.c contract/lifetimes.c contract/overlap.c
  contract/sample.c contract/snippets.c hazards/folds.c hazards/huge.c hazards/lesser_devices.c
  hazards/sorts.c)
target_link_libraries(test_primitives PRIVATE primitive_trials test_spy Threads::Threads)

# Descriptors are written as {buffer, type}, leaving the rest at its default of zero.
target_compile_options(test_primitives PRIVATE -Wno-missing-field-initializers)

function(add_primitives_test name driver)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT;LABELS")
  cltick_add_test(primitives.${name} ${driver} COMMAND test_primitives
                  ENVIRONMENT ${arg_ENVIRONMENT} LABELS primitives ${arg_LABELS})
endfunction()

# The plain variants run everywhere. Kernel builds are dear, so the others run once in the CPU class
# and once on the tile code that the GPU and portable classes share.
foreach(class gpu cpu portable)
  add_primitives_test(plain.${class} pocl ENVIRONMENT CLTICK_KERNELS=${class} CK_INCLUDE_TAGS=plain)
endforeach()
add_primitives_test(plain rusticl ENVIRONMENT CK_INCLUDE_TAGS=plain)

function(add_variants_test class driver part)
  string(REPLACE / of name variants.${class}.${part})
  add_primitives_test(${name} ${driver}
                      ENVIRONMENT CLTICK_KERNELS=${class} CK_INCLUDE_TAGS=variant TEST_PART=${part})
endfunction()
add_variants_test(cpu pocl 1/2)
add_variants_test(cpu pocl 2/2)
add_variants_test(gpu pocl 1/2)
add_variants_test(portable pocl 2/4)
add_variants_test(portable rusticl 4/4)
