#include "bench/peers/cub.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>

// Whoever packs a tile and a depth knows their bits, and would tell CUB.
template <typename T> static int sorted_bits(const Arrays &arrays)
{
    return arrays.job.workload.pattern == TILE_DEPTH ? int(TILE_DEPTH_BITS) : int(8 * sizeof(T));
}

template <typename T> static Call plan_keys(const Arrays &arrays)
{
    const T *in = arrays.at<T>(INPUT);
    T *out = arrays.at<T>(OUTPUT);
    int count = int(arrays.job.count), bits = sorted_bits<T>(arrays);
    if (!arrays.job.workload.descending)
        return CUB_CALL(DeviceRadixSort::SortKeys, in, out, count, 0, bits);
    if constexpr (std::is_same_v<T, uint32_t>)
        return CUB_CALL(DeviceRadixSort::SortKeysDescending, in, out, count);
    return {};
}

template <typename T, typename Value> static Call plan_pairs(const Arrays &arrays)
{
    const T *in = arrays.at<T>(INPUT);
    T *out = arrays.at<T>(OUTPUT);
    const Value *values = arrays.at<Value>(COMPANION);
    Value *values_out = arrays.at<Value>(SECOND);
    int count = int(arrays.job.count), bits = sorted_bits<T>(arrays);
    return CUB_CALL(DeviceRadixSort::SortPairs, in, out, values, values_out, count, 0, bits);
}

template <typename T> static Call plan_histogram(const Arrays &arrays)
{
    using Level = std::conditional_t<sizeof(T) == 1, int, T>;
    const T *in = arrays.at<T>(INPUT);
    uint32_t *out = arrays.at<uint32_t>(OUTPUT);
    int count = int(arrays.job.count), levels = int(arrays.job.workload.bins) + 1;
    auto upper = Level(arrays.job.workload.bins * arrays.job.bin_width);
    return CUB_CALL(DeviceHistogram::HistogramEven, in, out, levels, Level(), upper, count);
}

Call plan_sort_or_histogram(const Arrays &arrays)
{
    const workload &w = arrays.job.workload;
    if (w.primitive == HISTOGRAM && w.output_type == CLTICK_U32)
        return with_type<uint8_t, uint32_t, float>(
            w.type, [&](auto zero) { return plan_histogram<decltype(zero)>(arrays); });
    if (w.primitive != SORT || w.to_indices || workload_is_special_sort(&w))
        return {};
    if (!w.value_type)
        return with_any_type(w.type, [&](auto zero) { return plan_keys<decltype(zero)>(arrays); });
    if (w.descending)
        return {};
    if (w.value_type == CLTICK_U64)
        return with_type<uint32_t, uint64_t>(
            w.type, [&](auto zero) { return plan_pairs<decltype(zero), uint64_t>(arrays); });
    return with_common_type(
        w.type, [&](auto zero) { return plan_pairs<decltype(zero), uint32_t>(arrays); });
}
