add_library(
  primitive_trials STATIC
  fixture/array.c fixture/pattern.c fixture/primitive.c fixture/trial.c fixture/value.c
  fixture/variant.c properties/folds.c properties/histogram.c properties/ordered.c properties/permutations.c
  properties/row_sorts.c
  properties/selections.c properties/variants.c)
target_link_libraries(primitive_trials PUBLIC test_support m)

add_executable(
  test_primitives
  main.c buffers.c properties/suite.c contract/bad_arrays.c contract/bad_calls.c contract/builds.c contract/pointers.c
  contract/commands.c contract/concurrency.c contract/host_arrays.c contract/lifetimes.c
  contract/limits.c contract/overlap.c contract/sample.c contract/scratch.c contract/snippets.c
  hazards/compilers.c hazards/folds.c hazards/histograms.c
  hazards/huge.c hazards/lesser_devices.c hazards/shortcuts.c hazards/sorts.c
  hazards/merge_sorts.c
  ${PROJECT_SOURCE_DIR}/runtime/primitives/compile/build_log.c)
target_link_libraries(test_primitives PRIVATE primitive_trials cltick test_spy Threads::Threads)

# Descriptors are written as {buffer, type}, leaving the rest at its default of zero.
target_compile_options(test_primitives PRIVATE -Wno-missing-field-initializers)

# PoCL has a cache of its own, and asking it for a binary to store doubles the time of a build.
set(no_disk_cache CLTICK_CACHE_DIR=/dev/null)

# add_primitives_test(NAME DRIVER TAGS [ENVIRONMENT name=value...] [LABELS label...])
function(add_primitives_test name driver tags)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "ENVIRONMENT;LABELS")
  cltick_add_test(primitives.${name} ${driver} COMMAND test_primitives
                  ENVIRONMENT "CK_INCLUDE_TAGS=${tags}" ${no_disk_cache} ${arg_ENVIRONMENT}
                  LABELS primitives ${arg_LABELS})
endfunction()

add_primitives_test(errors_and_caches pocl "refusal once")
add_primitives_test(cpu pocl "plain contract long" ENVIRONMENT CLTICK_KERNELS=cpu)
# PoCL builds and runs tile code slowly, so it gets a few lengths, and rusticl the whole contract.
set(brief TEST_EFFORT=0)
set(longest TEST_TRIAL=47)
add_primitives_test(gpu pocl plain ENVIRONMENT CLTICK_KERNELS=gpu ${brief} LABELS nosan)
add_primitives_test(gpu.long pocl basic ENVIRONMENT CLTICK_KERNELS=gpu ${longest} LABELS nosan)
add_primitives_test(gpu.columns pocl columns ENVIRONMENT CLTICK_KERNELS=gpu LABELS nosan)
add_primitives_test(withheld.columns pocl columns LABELS nosan
                    ENVIRONMENT CLTICK_KERNELS=portable CLTICK_TUNING=lookback.withheld=3)
add_primitives_test(checked_rows pocl checked LABELS nosan
                    ENVIRONMENT CLTICK_KERNELS=portable CLTICK_CHECK=always)
add_primitives_test(checked_cores pocl checked LABELS nosan ENVIRONMENT CLTICK_CHECK=always)
# Too few items reach top-k's threshold, and then too many.
foreach(rank 1 2047)
  add_primitives_test(missed_threshold.${rank} pocl plain LABELS nosan
                      ENVIRONMENT CLTICK_KERNELS=gpu CK_RUN_SUITE=TopK CLTICK_TUNING=top_k.withheld=${rank} ${longest})
endforeach()
# With its row for cores emptied, an algorithm falls back on tile code.
add_primitives_test(no_core_shape pocl plain LABELS nosan
                    ENVIRONMENT CK_RUN_SUITE=Merge CLTICK_TUNING=merge.tile_kib=0 ${brief})
add_primitives_test(host_copies pocl contract ENVIRONMENT CLTICK_KERNELS=portable CK_RUN_SUITE=HostArrays)
add_primitives_test(default rusticl "plain contract long refusal" LABELS nosan
                    ENVIRONMENT CLTICK_CHECK=never)
add_primitives_test(checked rusticl "basic mesa" LABELS nosan ENVIRONMENT ${brief})
add_primitives_test(crowded pocl crowded LABELS nosan
                    ENVIRONMENT POCL_MAX_PTHREAD_COUNT=16 POCL_CPU_MAX_CU_COUNT=16)
add_primitives_test(denormals pocl contract LABELS nosan
                    ENVIRONMENT POCL_EXTRA_BUILD_FLAGS=-cl-denorms-are-zero
                                CK_RUN_CASE=sorting_and_runs_agree_on_denormals)
add_primitives_test(stack pocl stack LABELS nosan ENVIRONMENT POCL_DEVICES=basic)
add_primitives_test(scratch pocl fresh)
add_primitives_test(cancelled_copies pocl cancel ENVIRONMENT CLTICK_KERNELS=portable)
add_primitives_test(huge pocl huge LABELS nosan)
add_primitives_test(threads pocl threads ENVIRONMENT CLTICK_KERNELS=portable LABELS threads nosan)

# The serial references are slow under a sanitizer, and this case has none.
if(CLTICK_SANITIZE)
  set(shorter CK_RUN_CASE=a_long_selection_comes_back_and_no_more)
endif()
add_primitives_test(staging pocl staging ENVIRONMENT CLTICK_KERNELS=gpu ${shorter} LABELS threads)

add_primitives_test(small_groups pocl basic LABELS nosan
                    ENVIRONMENT CLTICK_KERNELS=portable POCL_MAX_WORK_GROUP_SIZE=12 ${brief})

foreach(row sort_pairs sort_wide_keys sort_wide)
  string(APPEND split ${row}.split_from=1,${row}.batch_rows=5,${row}.samples=64,)
  string(APPEND seams ${row}.sector_bytes=32,${row}.rows=32,${row}.per_unit=1,)
endforeach()
add_primitives_test(seams pocl seams LABELS nosan
                    ENVIRONMENT CLTICK_KERNELS=gpu CLTICK_TUNING=${seams})
add_primitives_test(split rusticl split LABELS nosan
                    ENVIRONMENT CLTICK_TUNING=${split}sort_wide.rows=200 CLTICK_CHECK=never)

# Look-backs must give the same bits when tiles never post, in place too.
foreach(class cpu portable)
  add_primitives_test(withheld.${class} pocl basic LABELS nosan
                      ENVIRONMENT CLTICK_KERNELS=${class} CLTICK_TUNING=lookback.withheld=3 ${longest})
  cltick_add_test(primitives.same_bits.${class} pocl LABELS primitives nosan
                  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hazards/same_bits.sh $<TARGET_FILE:test_primitives>
                  ENVIRONMENT CLTICK_KERNELS=${class} ${no_disk_cache})
endforeach()

# Oclgrind prints what it finds, and carries on. Groups signal to each other through global memory,
# which it takes for a race. With a pose it runs the shapes and code that a GPU would get.
function(add_checked_test name)
  add_primitives_test(${name} oclgrind plain LABELS nosan
                      ENVIRONMENT ${ARGN} TEST_EFFORT=0 OCLGRIND_MAX_ERRORS=1000000)
  set_property(TEST primitives.${name}.oclgrind PROPERTY FAIL_REGULAR_EXPRESSION
               "data race at local|Invalid (read|write)|Unaligned|divergence|FATAL")
endfunction()
add_checked_test(apple TEST_POSE=apple CLTICK_CHECK=never)

# Kernel builds are dear, so the other variants all run in the CPU class, but only different samples
# of them on the tile code that the GPU and portable classes share.
function(add_variants_test class driver part)
  string(REPLACE / of name variants.${class}.${part})
  add_primitives_test(${name} ${driver} variant ENVIRONMENT CLTICK_KERNELS=${class}
                      TEST_PART=${part} ${ARGN} LABELS nosan slow)
endfunction()
# A known answer that is itself wrong would have these refused.
add_variants_test(cpu pocl 1/2 CLTICK_CHECK=always)
add_variants_test(cpu pocl 2/2 CLTICK_CHECK=always)
add_variants_test(gpu pocl 1/20 ${brief})
add_variants_test(portable rusticl 3/10 ${brief} CLTICK_CHECK=never)

if(CLTICK_CLANG)
  cltick_add_test(primitives.kernel_warnings pocl LABELS primitives nosan slow
                  COMMAND ${PROJECT_SOURCE_DIR}/kernels/check-warnings $<TARGET_FILE:test_primitives>)
  cltick_add_test(primitives.kernel_names pocl LABELS primitives nosan slow
                  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/contract/names.sh $<TARGET_FILE:test_primitives>)
else()
  cltick_add_skipped_test(primitives.kernel_warnings.pocl "clang is not installed")
  cltick_add_skipped_test(primitives.kernel_names.pocl "clang is not installed")
endif()
