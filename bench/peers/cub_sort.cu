#include "bench/peers/cub.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>

template <typename T> static Call plan_keys(const Arrays &arrays)
{
    const T *in = arrays.at<T>(INPUT);
    T *out = arrays.at<T>(OUTPUT);
    int count = int(arrays.job.count);
    if (!arrays.job.workload.descending)
        return CUB_CALL(DeviceRadixSort::SortKeys, in, out, count);
    if constexpr (std::is_same_v<T, uint32_t>)
        return CUB_CALL(DeviceRadixSort::SortKeysDescending, in, out, count);
    return {};
}

template <typename Value> static Call plan_pairs(const Arrays &arrays)
{
    const uint32_t *in = arrays.at<uint32_t>(INPUT);
    uint32_t *out = arrays.at<uint32_t>(OUTPUT);
    const Value *values = arrays.at<Value>(COMPANION);
    Value *values_out = arrays.at<Value>(SECOND);
    int count = int(arrays.job.count);
    return CUB_CALL(DeviceRadixSort::SortPairs, in, out, values, values_out, count);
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
    if (w.type != CLTICK_U32 || w.descending)
        return {};
    return with_type<uint32_t, uint64_t>(
        w.value_type, [&](auto zero) { return plan_pairs<decltype(zero)>(arrays); });
}
