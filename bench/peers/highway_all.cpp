// VQSort on all cores: the keys are split about pivots, in parallel and by vectors, until each core
// has a part of its own.
#define HWY_COMPILE_ONLY_STATIC
#include "bench/peers/peer.hpp"

#include <algorithm>
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>
#include <memory>
#include <numeric>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <vector>

namespace simd = hwy::HWY_NAMESPACE;

constexpr size_t least_part = 1 << 14, sample_count = 1024;

// A key that has about `share` of them below it.
template <typename T> static T pivot_of(const T *keys, size_t count, double share)
{
    std::vector<T> samples(sample_count);
    for (size_t i = 0; i < sample_count; i++)
        samples[i] = keys[scramble(i) % count];
    auto pivot = samples.begin() + ptrdiff_t(share * sample_count);
    std::nth_element(samples.begin(), pivot, samples.end());
    return *pivot;
}

template <typename T> static void split(const T *keys, const T *end, T pivot, T *low, T *high)
{
    const simd::ScalableTag<T> tag;
    for (; size_t(end - keys) >= simd::Lanes(tag); keys += simd::Lanes(tag)) {
        auto vector = simd::LoadU(tag, keys);
        auto is_low = simd::Lt(vector, simd::Set(tag, pivot));
        low += simd::CompressBlendedStore(vector, is_low, tag, low);
        high += simd::CompressBlendedStore(vector, simd::Not(is_low), tag, high);
    }
    std::partition_copy(keys, end, low, high, [=](T key) { return key < pivot; });
}

// Returns how many keys are below the pivot, and so come first.
template <typename T>
static size_t split_on_cores(const T *keys, size_t count, T pivot, T *to, size_t cores)
{
    std::vector<size_t> lows(cores + 1);
    auto start = [&](size_t core) { return count * core / cores; };
    tbb::parallel_for(size_t(0), cores, [&](size_t core) {
        lows[core + 1] = size_t(std::count_if(keys + start(core), keys + start(core + 1),
                                              [=](T key) { return key < pivot; }));
    });
    std::partial_sum(lows.begin(), lows.end(), lows.begin());
    tbb::parallel_for(size_t(0), cores, [&](size_t core) {
        split(keys + start(core), keys + start(core + 1), pivot, to + lows[core],
              to + lows[cores] + start(core) - lows[core]);
    });
    return lows[cores];
}

template <typename T>
static void sort_on_cores(const T *keys, size_t count, T *output, T *spare, size_t cores)
{
    cores = std::min(cores, count / least_part);
    if (cores < 2) {
        static thread_local const hwy::Sorter sorter;
        if (keys != output)
            std::copy_n(keys, count, output);
        sorter(output, count, hwy::SortAscending());
        return;
    }
    size_t low_cores = cores / 2;
    T pivot = pivot_of(keys, count, double(low_cores) / double(cores));
    T *to = keys == output ? spare : output;
    size_t low = split_on_cores(keys, count, pivot, to, cores);
    tbb::parallel_invoke([=] { sort_on_cores(to, low, output, spare, low_cores); },
                         [=] {
                             sort_on_cores(to + low, count - low, output + low, spare + low,
                                           cores - low_cores);
                         });
}

static Work plan(job &job)
{
    const workload &w = job.workload;
    if (w.primitive != SORT || !is_plain(w) || w.value_type || w.to_indices || w.descending)
        return {};
    return with_type<uint32_t, int32_t, uint64_t, int64_t, float, double>(
        w.type, [&](auto zero) -> Work {
            using T = decltype(zero);
            return [&job, spare = std::make_shared<std::vector<T>>(job.count)] {
                sort_on_cores(on_host<T>(job, INPUT), job.count, on_host<T>(job, OUTPUT),
                              spare->data(), size_t(tbb::this_task_arena::max_concurrency()));
            };
        });
}

const contender bench_peer = make_peer<plan>("highway-all", HOST_PEER);
