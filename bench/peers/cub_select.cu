#include "bench/peers/cub.cuh"

#include <cub/device/device_find.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>

template <typename T> struct Below {
    T limit;

    __device__ bool operator()(T x) const
    {
        return x < limit;
    }
};

template <typename T> static Call plan_by_predicate(const Arrays &arrays)
{
    const T *in = arrays.at<T>(INPUT);
    T *out = arrays.at<T>(OUTPUT);
    uint32_t *kept = arrays.at<uint32_t>(OUTPUT_COUNT);
    int count = int(arrays.job.count);
    Below<T> below{limit_of<T>(arrays.job)};
    if (arrays.job.workload.primitive == COMPACT)
        return CUB_CALL(DeviceSelect::If, in, out, kept, count, below);
    if constexpr (std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>) {
        uint32_t *lengths = arrays.at<uint32_t>(SECOND);
        if (arrays.job.workload.primitive == PARTITION)
            return CUB_CALL(DevicePartition::If, in, out, kept, count, below);
        if (arrays.job.workload.primitive == UNIQUE)
            return CUB_CALL(DeviceSelect::Unique, in, out, kept, count);
        if (arrays.job.workload.primitive == RUN_LENGTH)
            return CUB_CALL(DeviceRunLengthEncode::Encode, in, out, lengths, kept, count);
    }
    return {};
}

template <typename Flag> static Call plan_by_mask(const Arrays &arrays)
{
    const uint32_t *in = arrays.at<uint32_t>(INPUT);
    const Flag *mask = arrays.at<Flag>(COMPANION);
    uint32_t *out = arrays.at<uint32_t>(OUTPUT), *kept = arrays.at<uint32_t>(OUTPUT_COUNT);
    int count = int(arrays.job.count);
    return CUB_CALL(DeviceSelect::Flagged, in, mask, out, kept, count);
}

static Call plan_find(const Arrays &arrays)
{
    const uint32_t *in = arrays.at<uint32_t>(INPUT);
    uint32_t *out = arrays.at<uint32_t>(OUTPUT);
    int count = int(arrays.job.count);
    Below<uint32_t> below{limit_of<uint32_t>(arrays.job)};
    // Where nothing matches, CUB gives the count.
    array &index = arrays.job.arrays[OUTPUT];
    if (index.right_digest == digest_term(&index.view, 0, 0, UINT32_MAX))
        index.right_digest = digest_term(&index.view, 0, 0, count);
    return CUB_CALL(DeviceFind::FindIf, in, out, below, count);
}

Call plan_selection(const Arrays &arrays)
{
    const workload &w = arrays.job.workload;
    if (!is_plain(w) || w.to_indices || w.joined)
        return {};
    if (w.primitive == FIND && w.type == CLTICK_U32)
        return plan_find(arrays);
    if (!w.mask_type)
        return with_any_type(w.type,
                             [&](auto zero) { return plan_by_predicate<decltype(zero)>(arrays); });
    if (w.primitive != COMPACT || w.type != CLTICK_U32)
        return {};
    // CUB takes no bit masks, so it gets the same picks as bytes.
    array &mask = arrays.job.arrays[COMPANION];
    if (mask.type == CLTICK_BIT) {
        mask.type = CLTICK_U8;
        mask.view.bits = 8;
        mask.bytes *= 8;
    }
    return with_type<uint8_t, uint32_t>(
        mask.type, [&](auto zero) { return plan_by_mask<decltype(zero)>(arrays); });
}
