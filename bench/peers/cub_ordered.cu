#include "bench/peers/cub.cuh"

#include <cub/device/device_find.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_topk.cuh>

// A comparator that CUB cannot recognise, like a snippet.
struct Less {
    template <typename T> __device__ bool operator()(T a, T b) const
    {
        return a < b;
    }
};

template <typename T> static Call plan_typed(const Arrays &arrays)
{
    namespace execution = cuda::execution;
    const workload &w = arrays.job.workload;
    const T *in = arrays.at<T>(INPUT), *keys = arrays.at<T>(COMPANION);
    T *out = arrays.at<T>(OUTPUT);
    uint32_t *places = arrays.at<uint32_t>(OUTPUT);
    int count = int(arrays.job.count), others = int(arrays.job.arrays[COMPANION].view.count);
    if (w.primitive == SEARCH && w.output_type == CLTICK_U32)
        return CUB_CALL(DeviceFind::LowerBound, keys, others, in, count, places, Less());
    if (w.primitive == MERGE && is_plain(w))
        return CUB_CALL(DeviceMerge::MergeKeys, in, count - others, keys, others, out);
    if constexpr (std::is_same_v<T, uint32_t>) {
        int k = int(arrays.job.arrays[OUTPUT].view.count);
        auto any_order = execution::require(execution::determinism::not_guaranteed,
                                            execution::output_ordering::unsorted);
        if (w.top_k)
            return CUB_CALL(DeviceTopK::MaxKeys, in, out, count, k,
                            cuda::std::execution::env{any_order});
        if (w.by_less && !w.value_type)
            return CUB_CALL(DeviceMergeSort::StableSortKeysCopy, in, out, count, Less());
    }
    return {};
}

Call plan_ordered(const Arrays &arrays)
{
    return with_common_type(arrays.job.workload.type,
                            [&](auto zero) { return plan_typed<decltype(zero)>(arrays); });
}
