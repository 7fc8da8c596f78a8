#include "bench/peers/cub.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>

struct OneForZero {
    template <typename T> __device__ T operator()(T x) const
    {
        return x == T(0) ? T(1) : x;
    }
};

template <typename T> static Call plan_transform(const Arrays &arrays)
{
    const T *in = arrays.at<T>(INPUT);
    T *out = arrays.at<T>(OUTPUT);
    int count = int(arrays.job.count);
    return CUB_CALL(DeviceTransform::Transform, in, out, count, OneForZero());
}

template <typename T, typename Sum> static Call plan_sum(const Arrays &arrays)
{
    const workload &w = arrays.job.workload;
    const T *in = arrays.at<T>(INPUT);
    Sum *out = arrays.at<Sum>(OUTPUT);
    int count = int(arrays.job.count);
    if (w.primitive == REDUCE)
        return CUB_CALL(DeviceReduce::Sum, in, out, count);
    if constexpr (std::is_same_v<T, Sum>)
        return CUB_CALL(DeviceScan::InclusiveSum, in, out, count);
    else
        return CUB_CALL(DeviceScan::InclusiveScanInit, in, out, cuda::std::plus<>(), Sum(), count);
}

template <typename T> static Call plan_others(const Arrays &arrays)
{
    const workload &w = arrays.job.workload;
    const T *in = arrays.at<T>(INPUT);
    T *out = arrays.at<T>(OUTPUT);
    const uint32_t *keys = arrays.at<uint32_t>(COMPANION);
    uint32_t *second = arrays.at<uint32_t>(SECOND), *runs = arrays.at<uint32_t>(OUTPUT_COUNT);
    int count = int(arrays.job.count);
    if (w.primitive == SCAN && w.op == OP_MAX)
        return CUB_CALL(DeviceScan::InclusiveScan, in, out, cuda::maximum<>(), count);
    if (w.primitive == REDUCE && w.op == OP_MIN)
        return CUB_CALL(DeviceReduce::Min, in, out, count);
    if (w.primitive == REDUCE && w.op == OP_MAX)
        return CUB_CALL(DeviceReduce::Max, in, out, count);
    if (w.primitive == REDUCE && w.op == OP_ARGMIN)
        return CUB_CALL(DeviceReduce::ArgMin, in, out, second, count);
    if (!is_sum(w))
        return {};
    if (w.primitive == SCAN && w.exclusive)
        return CUB_CALL(DeviceScan::ExclusiveSum, in, out, count);
    if (w.primitive == SCAN_BY_KEY && !w.exclusive)
        return CUB_CALL(DeviceScan::InclusiveSumByKey, keys, in, out, count);
    if (w.primitive == REDUCE_BY_KEY)
        return CUB_CALL(DeviceReduce::ReduceByKey, keys, second, in, out, runs, cuda::std::plus<>(),
                        count);
    return {};
}

Call plan_scan_or_reduce(const Arrays &arrays)
{
    const workload &w = arrays.job.workload;
    bool sums = (w.primitive == SCAN || w.primitive == REDUCE) && is_sum(w) && !w.exclusive;
    if (sums && w.type == CLTICK_U8 && w.output_type == CLTICK_U32)
        return plan_sum<uint8_t, uint32_t>(arrays);
    if (sums && w.type == CLTICK_U32 && w.output_type == CLTICK_U64)
        return plan_sum<uint32_t, uint64_t>(arrays);
    if (!is_plain(w))
        return {};
    if (w.primitive == TRANSFORM)
        return with_type<uint8_t, uint32_t, uint64_t, float>(
            w.type, [&](auto zero) { return plan_transform<decltype(zero)>(arrays); });
    if (sums)
        return with_any_type(
            w.type, [&](auto zero) { return plan_sum<decltype(zero), decltype(zero)>(arrays); });
    return with_type<uint32_t, float>(
        w.type, [&](auto zero) { return plan_others<decltype(zero)>(arrays); });
}
