/* Every kernel shape. tuning.h explains the fields. */
#include "runtime/primitives/device/families.h"

#include <string.h>

enum { QUALCOMM_VENDOR = 0x5143 };

/* clang-format off */

/* Any GPU. A group takes at most 16 KiB of local memory, or a sort's 32. */
static const struct family any_gpu = {.name = "gpu", .tuning = {{
    [ALGORITHM_scan] = {.group = 256, .rows = 5, .per_unit = 8},
    [ALGORITHM_scan_wide] = {.group = 128, .rows = 5, .per_unit = 8},
    [ALGORITHM_scan_narrow] = {.group = 256, .rows = 3, .per_unit = 8},
    [ALGORITHM_reduce] = {.group = 256, .rows = 4, .per_unit = 8},
    [ALGORITHM_select] = {.group = 256, .rows = 3, .per_unit = 8},
    [ALGORITHM_select_index] = {.group = 256, .rows = 3, .per_unit = 8},
    [ALGORITHM_select_narrow] = {.group = 256, .rows = 3, .per_unit = 8},
    [ALGORITHM_unique] = {.group = 256, .rows = 3, .per_unit = 8},
    [ALGORITHM_scan_by_key] = {.group = 256, .rows = 6, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 128, .rows = 6, .per_unit = 8},
    [ALGORITHM_run_length] = {.group = 256, .rows = 2, .per_unit = 8},
    [ALGORITHM_mask] = {.group = 256, .rows = 4, .per_unit = 64},
    [ALGORITHM_segments] = {.group = 64, .rows = 4, .per_unit = 64, .share = 8},
    [ALGORITHM_scan_rows] = {.group = 256, .rows = 5, .per_unit = 8},
    [ALGORITHM_axis] = {.group = 256, .rows = 8, .per_unit = 8, .long_row = 512, .abreast = 128},
    [ALGORITHM_axis_scan] = {.group = 256, .rows = 8, .per_unit = 8, .abreast = 32},
    [ALGORITHM_axis_chain] = {.group = 256, .rows = 27, .abreast = 32},
    [ALGORITHM_search] = {.group = 256, .rows = 4, .sector_bytes = 32},
    [ALGORITHM_merge] = {.group = 256, .rows = 7},
    [ALGORITHM_find] = {.group = 256, .rows = 4, .per_unit = 4},
    [ALGORITHM_sort] = {.group = 256, .rows = 16, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_pairs] = {.group = 256, .rows = 12, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_wide] = {.group = 256, .rows = 8, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_wide_keys] = {.group = 256, .rows = 8, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_histogram] = {.rows = 2, .per_unit = 8, .copies = 8},
    [ALGORITHM_merge_sort] = {.group = 256, .rows = 15, .per_unit = 8},
    [ALGORITHM_merge_sort_pairs] = {.group = 256, .rows = 9, .per_unit = 8},
    [ALGORITHM_top_k] = {.group = 256, .per_unit = 64},
    [ALGORITHM_gather] = {.group = 256, .rows = 4, .per_unit = 64},
    [ALGORITHM_histogram] = {.group = 256, .rows = 4, .per_unit = 8, .copies = 16},
    [ALGORITHM_lookback] = {.patience = 200, .tickets = 1, .subgroup = 16},
}}};

const struct family family_nvidia_ptx = {.name = "nvidia-ptx", .parent = &any_gpu, .tuning = {{
    [ALGORITHM_scan] = {.group = 256, .rows = 9, .per_unit = 8, .registers = 64, .prefetch_kib = 20},
    [ALGORITHM_scan_wide] = {.group = 128, .rows = 19, .per_unit = 8, .prefetch_kib = 20},
    [ALGORITHM_scan_narrow] = {.group = 256, .rows = 9, .per_unit = 8, .registers = 64, .prefetch_kib = 20},
    [ALGORITHM_reduce] = {.group = 256, .rows = 8, .per_unit = 4, .registers = 64},
    [ALGORITHM_select] = {.group = 256, .rows = 10, .per_unit = 8, .registers = 64, .prefetch_kib = 22},
    [ALGORITHM_select_index] = {.group = 128, .rows = 15, .per_unit = 8, .prefetch_kib = 22},
    [ALGORITHM_select_narrow] = {.group = 256, .rows = 7, .per_unit = 8, .registers = 48, .prefetch_kib = 22},
    [ALGORITHM_unique] = {.group = 256, .rows = 11, .per_unit = 8, .registers = 80, .prefetch_kib = 22},
    [ALGORITHM_scan_by_key] = {.group = 128, .rows = 18, .per_unit = 8, .prefetch_kib = 22},
    [ALGORITHM_reduce_by_key] = {.group = 128, .rows = 14, .per_unit = 8, .registers = 96, .prefetch_kib = 22},
    [ALGORITHM_run_length] = {.group = 256, .rows = 9, .per_unit = 8, .registers = 64, .prefetch_kib = 22},
    [ALGORITHM_mask] = {.group = 256, .rows = 2, .per_unit = 1024},
    [ALGORITHM_segments] = {.group = 64, .rows = 8, .per_unit = 64, .registers = 64, .share = 1},
    [ALGORITHM_scan_rows] = {.group = 256, .rows = 13, .per_unit = 8, .registers = 80, .prefetch_kib = 20},
    [ALGORITHM_axis] = {.group = 256, .rows = 8, .per_unit = 4, .long_row = 1024, .abreast = 128},
    [ALGORITHM_axis_scan] = {.group = 256, .rows = 16, .per_unit = 8, .abreast = 32},
    [ALGORITHM_axis_chain] = {.group = 256, .rows = 41, .prefetch_kib = 20, .abreast = 40},
    [ALGORITHM_search] = {.group = 256, .rows = 8, .prefetch_kib = 50, .sector_bytes = 32},
    [ALGORITHM_merge] = {.group = 128, .rows = 23, .prefetch_kib = 20},
    [ALGORITHM_find] = {.group = 512, .rows = 8, .per_unit = 2, .registers = 64},
    [ALGORITHM_sort] = {.group = 256, .rows = 40, .per_unit = 3, .registers = 80, .ranked_kib = 32, .sector_bytes = 32},
    [ALGORITHM_sort_pairs] = {.group = 256, .rows = 40, .per_unit = 2, .registers = 128, .ranked_kib = 32, .sector_bytes = 32, .split_from = 3072, .batch_rows = 22},
    [ALGORITHM_sort_wide] = {.group = 256, .rows = 32, .per_unit = 2, .registers = 128, .ranked_kib = 40, .sector_bytes = 32, .split_from = 384, .batch_rows = 20},
    [ALGORITHM_sort_wide_keys] = {.group = 256, .rows = 20, .per_unit = 3, .registers = 80, .ranked_kib = 40, .sector_bytes = 32, .split_from = 384, .batch_rows = 12},
    [ALGORITHM_sort_histogram] = {.rows = 4, .per_unit = 4, .copies = 32},
    [ALGORITHM_merge_sort] = {.group = 128, .rows = 27, .per_unit = 8, .registers = 64, .prefetch_kib = 20},
    [ALGORITHM_merge_sort_pairs] = {.group = 256, .rows = 11, .per_unit = 8, .registers = 64, .prefetch_kib = 20},
    [ALGORITHM_gather] = {.group = 256, .rows = 4, .per_unit = 1024},
    [ALGORITHM_histogram] = {.group = 1024, .rows = 2, .per_unit = 2, .copies = 32},
    [ALGORITHM_lookback] = {.patience = 1000},
}}};

const struct family family_nvidia_subgroup = {.name = "nvidia-subgroup", .parent = &family_nvidia_ptx, .tuning = {{
    [ALGORITHM_run_length] = {.group = 256, .rows = 11, .per_unit = 8, .registers = 80},
    [ALGORITHM_axis_chain] = {.group = 256, .rows = 37, .abreast = 40},
    [ALGORITHM_sort] = {.group = 256, .rows = 40, .per_unit = 3, .registers = 80, .ranked_kib = 32},
    [ALGORITHM_sort_pairs] = {.group = 256, .rows = 40, .per_unit = 2, .registers = 128, .ranked_kib = 32, .split_from = 3072, .batch_rows = 20},
    [ALGORITHM_sort_wide_keys] = {.group = 256, .rows = 32, .per_unit = 2, .registers = 128, .ranked_kib = 40, .sector_bytes = 32, .split_from = 384, .batch_rows = 20},
}}};

/* Without shuffles a tile costs more, so fewer and longer ones are quicker. */
static const struct family nvidia = {.name = "nvidia", .vendor = NVIDIA_VENDOR, .parent = &family_nvidia_subgroup, .tuning = {{
    [ALGORITHM_scan] = {.group = 256, .rows = 11, .per_unit = 8, .registers = 80},
    [ALGORITHM_select] = {.group = 256, .rows = 11, .per_unit = 8, .registers = 80},
    [ALGORITHM_run_length] = {.group = 256, .rows = 7, .per_unit = 8, .registers = 64},
}}};

/* PoCL has no cap on registers. */
static const struct family nvidia_pocl = {.name = "nvidia-pocl", .vendor = NVIDIA_VENDOR, .platform_word = "Portable", .parent = &nvidia, .tuning = {{
    [ALGORITHM_select] = {.group = 256, .rows = 7, .per_unit = 8},
}}};

/* Vulkan has no cap on registers, and no prefetching. */
static const struct family nvidia_zink = {.name = "nvidia-zink", .vendor = NVIDIA_VENDOR, .device_word = "zink", .parent = &any_gpu, .tuning = {{
    [ALGORITHM_scan] = {.group = 128, .rows = 15, .per_unit = 8},
    [ALGORITHM_reduce] = {.group = 256, .rows = 8, .per_unit = 4},
    [ALGORITHM_select] = {.group = 512, .rows = 5, .per_unit = 8},
    [ALGORITHM_axis_chain] = {.group = 256, .rows = 13, .abreast = 16},
    [ALGORITHM_sort] = {.group = 512, .rows = 12, .per_unit = 3, .ranked_kib = 8},
    [ALGORITHM_sort_pairs] = {.group = 512, .rows = 8, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_lookback] = {.patience = 1000},
}}};

/* docs/gpus.md says how the next ones were chosen; `scripts/gpus compilers` checks them. */

/* Four waves a SIMD need 128 registers at most, and 16 KiB of local memory for a group of 256. */
static const struct family amd = {.name = "amd-gcn", .vendor = AMD_VENDOR, .parent = &any_gpu, .tuning = {{
    [ALGORITHM_scan_by_key] = {.group = 256, .rows = 4, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 256, .rows = 2, .pack = 4, .per_unit = 8},
    [ALGORITHM_sort_histogram] = {.rows = 2, .per_unit = 8, .copies = 4},
    [ALGORITHM_histogram] = {.group = 256, .rows = 2, .per_unit = 8, .copies = 16, .counters_kib = 16},
}}};

/* A pair of its compute units has twice the local memory, and waves half as wide. */
static const struct family amd_rdna = {.name = "amd-rdna", .vendor = AMD_VENDOR, .device_word = "gfx1", .parent = &amd, .tuning = {{
    [ALGORITHM_scan_by_key] = {.group = 256, .rows = 6, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 256, .rows = 4, .pack = 4, .per_unit = 8},
    [ALGORITHM_sort_histogram] = {.rows = 2, .per_unit = 8, .copies = 8},
}}};

/* At 16 lanes a work-item has 64 registers of 4 bytes, and an address takes two. */
static const struct family intel_xe = {.name = "intel-xe", .vendor = INTEL_VENDOR, .parent = &any_gpu, .tuning = {{
    [ALGORITHM_scan] = {.group = 256, .rows = 3, .per_unit = 8},
    [ALGORITHM_scan_wide] = {.group = 128, .rows = 3, .per_unit = 8},
    [ALGORITHM_scan_narrow] = {.group = 256, .rows = 1, .per_unit = 8},
    [ALGORITHM_select_narrow] = {.group = 256, .rows = 1, .per_unit = 8},
    [ALGORITHM_scan_by_key] = {.group = 256, .rows = 1, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 256, .rows = 2, .pack = 8, .per_unit = 8},
    [ALGORITHM_histogram] = {.group = 256, .rows = 3, .per_unit = 8, .copies = 16},
    [ALGORITHM_sort] = {.group = 256, .rows = 10, .per_unit = 4, .ranked_kib = 8, .lean = 1},
    [ALGORITHM_sort_pairs] = {.group = 256, .rows = 4, .per_unit = 4, .ranked_kib = 8, .lean = 1},
    [ALGORITHM_sort_wide] = {.group = 256, .rows = 4, .per_unit = 4, .ranked_kib = 8, .lean = 1},
    [ALGORITHM_sort_wide_keys] = {.group = 256, .rows = 4, .per_unit = 4, .ranked_kib = 8, .lean = 1},
    [ALGORITHM_lookback] = {.patience = 200, .tickets = 1, .subgroup = 16, .lean = 1},
}}};

/* Xe2 and Data Center Max have registers twice as wide, and no subgroups of 8. */
static const struct family intel_xe2 = {.name = "intel-xe2", .vendor = INTEL_VENDOR, .least_subgroup = 16, .parent = &any_gpu, .tuning = {{
    [ALGORITHM_scan_by_key] = {.group = 256, .rows = 4, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 256, .rows = 4, .per_unit = 8},
    [ALGORITHM_sort_pairs] = {.group = 256, .rows = 8, .per_unit = 4, .ranked_kib = 8},
}}};

/* The compiler can give it twice as many registers again. */
static const struct family intel_pvc = {.name = "intel-pvc", .vendor = INTEL_VENDOR, .device_word = "GPU Max", .parent = &any_gpu};

/* Local memory is only cached global memory, and barriers favour small groups. */
static const struct family mali = {.name = "mali", .device_word = "Mali", .parent = &any_gpu, .tuning = {{
    [ALGORITHM_scan] = {.group = 128, .rows = 3, .per_unit = 8},
    [ALGORITHM_scan_wide] = {.group = 64, .rows = 3, .per_unit = 8},
    [ALGORITHM_scan_narrow] = {.group = 128, .rows = 1, .per_unit = 8},
    [ALGORITHM_reduce] = {.group = 128, .rows = 4, .per_unit = 8},
    [ALGORITHM_select] = {.group = 128, .rows = 3, .per_unit = 8},
    [ALGORITHM_select_index] = {.group = 128, .rows = 3, .per_unit = 8},
    [ALGORITHM_select_narrow] = {.group = 128, .rows = 1, .per_unit = 8},
    [ALGORITHM_unique] = {.group = 128, .rows = 3, .per_unit = 8},
    [ALGORITHM_scan_by_key] = {.group = 128, .rows = 2, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 128, .rows = 2, .per_unit = 8},
    [ALGORITHM_run_length] = {.group = 128, .rows = 2, .per_unit = 8},
    [ALGORITHM_sort] = {.group = 128, .rows = 16, .per_unit = 4, .ranked_kib = 4},
    [ALGORITHM_sort_pairs] = {.group = 128, .rows = 8, .per_unit = 4, .ranked_kib = 4},
    [ALGORITHM_sort_wide] = {.group = 128, .rows = 8, .per_unit = 4, .ranked_kib = 4},
    [ALGORITHM_sort_wide_keys] = {.group = 128, .rows = 8, .per_unit = 4, .ranked_kib = 4},
    [ALGORITHM_sort_histogram] = {.rows = 2, .per_unit = 8, .copies = 2},
    [ALGORITHM_histogram] = {.group = 128, .rows = 2, .per_unit = 8, .copies = 4, .counters_kib = 4},
}}};

/* These two have 32 KiB of local memory, which should hold two groups. */
static const struct family apple = {.name = "apple", .device_word = "Apple", .parent = &any_gpu, .tuning = {{
    [ALGORITHM_scan_by_key] = {.group = 256, .rows = 4, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 256, .rows = 2, .per_unit = 8},
    [ALGORITHM_sort] = {.group = 128, .rows = 14, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_pairs] = {.group = 128, .rows = 12, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_wide] = {.group = 128, .rows = 6, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_wide_keys] = {.group = 128, .rows = 6, .per_unit = 4, .ranked_kib = 8},
    [ALGORITHM_sort_histogram] = {.rows = 2, .per_unit = 8, .copies = 2},
}}};

static const struct family adreno = {.name = "adreno", .vendor = QUALCOMM_VENDOR, .parent = &apple};

/* Short code matters most here, since it compiles sooner. */
const struct family family_emulated = {.name = "emulated", .tuning = {{
    [ALGORITHM_scan] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_scan_wide] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_scan_narrow] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_reduce] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_select] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_select_index] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_select_narrow] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_unique] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_scan_by_key] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_reduce_by_key] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_run_length] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_mask] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_segments] = {.group = 16, .rows = 1, .per_unit = 64, .share = 8},
    [ALGORITHM_scan_rows] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_axis] = {.group = 64, .rows = 2, .per_unit = 8, .long_row = 512, .abreast = 8},
    [ALGORITHM_axis_scan] = {.group = 64, .rows = 2, .per_unit = 8, .abreast = 8},
    [ALGORITHM_axis_chain] = {.group = 64, .rows = 27, .abreast = 8},
    [ALGORITHM_search] = {.group = 64, .rows = 1},
    [ALGORITHM_merge] = {.group = 64, .rows = 7},
    [ALGORITHM_find] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_sort] = {.group = 64, .rows = 128, .per_unit = 8, .ranked_kib = 4},
    [ALGORITHM_sort_pairs] = {.group = 64, .rows = 128, .per_unit = 8, .ranked_kib = 4},
    [ALGORITHM_sort_wide] = {.group = 64, .rows = 64, .per_unit = 8, .ranked_kib = 4},
    [ALGORITHM_sort_wide_keys] = {.group = 64, .rows = 64, .per_unit = 8, .ranked_kib = 4},
    [ALGORITHM_sort_histogram] = {.rows = 1, .per_unit = 8, .copies = 2},
    [ALGORITHM_merge_sort] = {.group = 64, .rows = 7, .per_unit = 8},
    [ALGORITHM_merge_sort_pairs] = {.group = 64, .rows = 3, .per_unit = 8},
    [ALGORITHM_top_k] = {.group = 64, .per_unit = 8},
    [ALGORITHM_gather] = {.group = 64, .rows = 2, .per_unit = 8},
    [ALGORITHM_histogram] = {.group = 64, .rows = 1, .per_unit = 8, .copies = 2},
    [ALGORITHM_lookback] = {.patience = 32, .tickets = 1, .subgroup = 16},
}}};

const struct family family_cpu = {.name = "cpu", .tuning = {{
    [ALGORITHM_scan] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_scan_wide] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_scan_narrow] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_reduce] = {.tile_kib = 128, .per_unit = 8},
    [ALGORITHM_select] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_select_index] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_select_narrow] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_unique] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_scan_by_key] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_reduce_by_key] = {.tile_kib = 256, .per_unit = 1},
    [ALGORITHM_run_length] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_mask] = {.tile_kib = 128, .per_unit = 8},
    [ALGORITHM_segments] = {.tile_kib = 128, .per_unit = 8, .share = 128},
    [ALGORITHM_scan_rows] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_axis] = {.tile_kib = 128, .per_unit = 4, .long_row = 16, .abreast = 8192},
    [ALGORITHM_axis_scan] = {.tile_kib = 128, .per_unit = 4, .abreast = 2048},
    [ALGORITHM_search] = {.rows = 16, .sector_bytes = 64},
    [ALGORITHM_merge] = {.tile_kib = 1024},
    [ALGORITHM_find] = {.tile_kib = 256, .per_unit = 1},
    [ALGORITHM_sort] = {.tile_kib = 128, .per_unit = 1, .digit_bits = 11},
    [ALGORITHM_merge_sort] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_merge_sort_pairs] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_top_k] = {.per_unit = 8},
    [ALGORITHM_gather] = {.rows = 64, .per_unit = 256},
    [ALGORITHM_histogram] = {.tile_kib = 128, .per_unit = 1},
    [ALGORITHM_lookback] = {.patience = 1000},
}}};

/* clang-format on */

static bool family_has(const struct family *family, const struct device_facts *facts)
{
    return (!family->vendor || family->vendor == facts->vendor) &&
           (!family->platform_word || strstr(facts->names.platform, family->platform_word)) &&
           (!family->device_word || strstr(facts->names.device, family->device_word)) &&
           (!family->least_subgroup || family->least_subgroup == facts->subgroup_sizes[0]);
}

const struct family *family_of_gpu(const struct device_facts *facts)
{
    static const struct family *const families[] = {
        &nvidia_zink, &nvidia_pocl, &nvidia, &amd_rdna, &amd,   &intel_pvc,
        &intel_xe2,   &intel_xe,    &mali,   &adreno,   &apple, &any_gpu};
    const struct family *const *family = families;
    while (!family_has(*family, facts))
        family++;
    return *family;
}

struct tuning family_tuning(const struct family *family)
{
    struct tuning tuning = family->parent ? family_tuning(family->parent) : family->tuning;
    for (size_t a = 0; a < ALGORITHM_COUNT; a++)
        if (!shape_is_absent(&family->tuning.shapes[a]))
            tuning.shapes[a] = family->tuning.shapes[a];
    return tuning;
}
