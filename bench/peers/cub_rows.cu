#include "bench/peers/cub.cuh"

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cub/device/device_segmented_sort.cuh>

// CUB gets rows of one length as offsets too.
static void add_offsets(job &job, size_t length)
{
    array &offsets = job.arrays[COMPANION];
    size_t count = (job.count + length - 1) / length + 1;
    offsets.type = CLTICK_U32;
    offsets.view = {UNSIGNED, 32, 1, count, 0, 1, 0};
    offsets.bytes = count * sizeof(uint32_t);
    offsets.source.pattern = SEGMENT_OFFSETS;
    offsets.source.count = job.count;
    offsets.source.run = length;
    offsets.source.lengths = LENGTHS_EQUAL;
}

template <typename T> static Call plan_segments(const Arrays &arrays)
{
    job &job = arrays.job;
    const workload &w = job.workload;
    const T *in = arrays.at<T>(INPUT);
    T *out = arrays.at<T>(OUTPUT);
    int count = int(job.count), length = int(w.by_offsets ? 0 : w.row_length + job.length);
    if (w.primitive == REDUCE_ROWS && length)
        return CUB_CALL(DeviceSegmentedReduce::Sum, in, out, count / length, length);
    if (length)
        add_offsets(job, length);
    const uint32_t *offsets = arrays.at<uint32_t>(COMPANION);
    int rows = int(job.arrays[COMPANION].view.count) - 1;
    if (w.primitive == SEGMENTED_REDUCE || w.primitive == REDUCE_ROWS)
        return CUB_CALL(DeviceSegmentedReduce::Sum, in, out, rows, offsets, offsets + 1);
    if constexpr (std::is_same_v<T, uint32_t>) {
        if (w.primitive == SCAN_ROWS)
            return CUB_CALL(DeviceSegmentedScan::InclusiveSegmentedSum, in, out, offsets,
                            offsets + 1, rows);
        return CUB_CALL(DeviceSegmentedSort::StableSortKeys, in, out, count, rows, offsets,
                        offsets + 1);
    }
    return {};
}

Call plan_rows(const Arrays &arrays)
{
    const workload &w = arrays.job.workload;
    bool has_rows = w.row_length || w.primitive == SEGMENTED_REDUCE || w.primitive == REDUCE_ROWS ||
                    w.primitive == SCAN_ROWS;
    if (!has_rows || !is_plain(w) || !is_sum(w) || w.exclusive || w.value_type || w.inner > 1)
        return {};
    return with_type<uint32_t, float>(
        w.type, [&](auto zero) { return plan_segments<decltype(zero)>(arrays); });
}
