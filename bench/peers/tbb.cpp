// The C++ parallel algorithms, which libstdc++ runs on TBB.
#include "bench/peers/peer.hpp"

#include <algorithm>
#include <execution>
#include <numeric>

using std::execution::par_unseq;

template <typename T> static Work plan_any(job &job)
{
    const workload &w = job.workload;
    T *first = on_host<T>(job, INPUT), *last = first + job.count, *out = on_host<T>(job, OUTPUT);
    auto *count = on_host<uint32_t>(job, OUTPUT_COUNT);
    auto below = [limit = limit_of<T>(job)](T x) { return x < limit; };
    if (w.primitive == SCAN && is_sum(w) && w.exclusive)
        return [=] { std::exclusive_scan(par_unseq, first, last, out, T{}); };
    if (w.primitive == SCAN && is_sum(w))
        return [=] { std::inclusive_scan(par_unseq, first, last, out); };
    if (w.primitive == REDUCE && is_sum(w))
        return [=] { *out = std::reduce(par_unseq, first, last); };
    if (w.primitive == COMPACT && !w.mask_type && !w.to_indices)
        return [=] { *count = uint32_t(std::copy_if(par_unseq, first, last, out, below) - out); };
    if (w.primitive == SORT && !w.value_type && !w.to_indices && !w.descending) {
        job.in_place = true;
        return [=] { std::sort(par_unseq, out, out + (last - first)); };
    }
    return {};
}

template <typename T> static Work plan_common(job &job)
{
    const workload &w = job.workload;
    T *first = on_host<T>(job, INPUT), *last = first + job.count, *out = on_host<T>(job, OUTPUT);
    auto *count = on_host<uint32_t>(job, OUTPUT_COUNT);
    auto *indices = on_host<uint32_t>(job, COMPANION);
    auto below = [limit = limit_of<T>(job)](T x) { return x < limit; };
    auto lesser = [](T a, T b) { return std::min(a, b); };
    auto greater = [](T a, T b) { return std::max(a, b); };
    if (w.primitive == REDUCE && w.op == OP_MIN)
        return [=] { *out = std::reduce(par_unseq, first, last, *first, lesser); };
    if (w.primitive == REDUCE && w.op == OP_MAX)
        return [=] { *out = std::reduce(par_unseq, first, last, *first, greater); };
    if (w.primitive == REDUCE && w.op == OP_ARGMIN)
        return [=, index = on_host<uint32_t>(job, SECOND)] {
            *index = uint32_t(std::min_element(par_unseq, first, last) - first);
            *out = first[*index];
        };
    if (w.primitive == PARTITION && !w.mask_type && !w.joined)
        return [=, rest = on_host<T>(job, SECOND)] {
            *count =
                uint32_t(std::partition_copy(par_unseq, first, last, out, rest, below).first - out);
        };
    if (w.primitive == UNIQUE)
        return [=] { *count = uint32_t(std::unique_copy(par_unseq, first, last, out) - out); };
    if (w.primitive == GATHER)
        return [=] {
            std::transform(par_unseq, indices, indices + (last - first), out,
                           [=](uint32_t i) { return first[i]; });
        };
    return {};
}

static Work plan(job &job)
{
    cltick_type type = job.workload.type;
    if (!is_plain(job.workload))
        return {};
    Work work = with_any_type(type, [&](auto zero) { return plan_any<decltype(zero)>(job); });
    return work ? work : with_common_type(type, [&](auto zero) {
        return plan_common<decltype(zero)>(job);
    });
}

const contender bench_peer = make_peer<plan>("tbb", HOST_PEER);
