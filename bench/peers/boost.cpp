// Boost.Compute, on the benchmark's own buffers. It gives counts on the host, so only the items
// that they cover are checked.
#include <boost/compute/algorithm.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/lambda.hpp>

#include "bench/peers/peer.hpp"

namespace compute = boost::compute;
using compute::lambda::_1;

using Queued = std::function<void(compute::command_queue &)>;

// Its iterators keep no reference, and nor need they: the job outlives them.
template <typename T> static compute::buffer_iterator<T> start_of(const job &job, role which)
{
    const array &array = job.arrays[which];
    return compute::make_buffer_iterator<T>(compute::buffer(array.buffer), array.view.first);
}

template <typename T> static Queued plan_any(job &job)
{
    const workload &w = job.workload;
    auto begin = start_of<T>(job, INPUT), end = begin + job.count, out = start_of<T>(job, OUTPUT);
    T limit = limit_of<T>(job);
    if (w.primitive == SCAN && is_sum(w) && w.exclusive)
        return [=](auto &queue) { compute::exclusive_scan(begin, end, out, queue); };
    if (w.primitive == SCAN && is_sum(w))
        return [=](auto &queue) { compute::inclusive_scan(begin, end, out, queue); };
    if (w.primitive == REDUCE && is_sum(w))
        return [=](auto &queue) { compute::reduce(begin, end, out, queue); };
    if (w.primitive == COMPACT && !w.mask_type && !w.to_indices)
        return [=](auto &queue) { compute::copy_if(begin, end, out, _1 < +limit, queue); };
    if (w.by_less && !w.value_type) {
        job.in_place = true;
        return [=](auto &queue) {
            compute::stable_sort(out, out + (end - begin), _1 < compute::lambda::_2, queue);
        };
    }
    if (w.primitive == SORT && !w.value_type && !w.to_indices && !w.descending) {
        job.in_place = true;
        return [=](auto &queue) { compute::sort(out, out + (end - begin), queue); };
    }
    return {};
}

template <typename T> static Queued plan_common(job &job)
{
    const workload &w = job.workload;
    auto begin = start_of<T>(job, INPUT), end = begin + job.count, out = start_of<T>(job, OUTPUT);
    auto words = start_of<uint32_t>(job, COMPANION), words_out = start_of<uint32_t>(job, SECOND);
    auto words_end = words + (end - begin);
    T limit = limit_of<T>(job);
    if (w.primitive == SCAN && w.op == OP_MAX)
        return [=](auto &queue) {
            compute::inclusive_scan(begin, end, out, compute::max<T>(), queue);
        };
    if (w.primitive == REDUCE && w.op == OP_MIN)
        return [=](auto &queue) { compute::reduce(begin, end, out, compute::min<T>(), queue); };
    if (w.primitive == REDUCE && w.op == OP_MAX)
        return [=](auto &queue) { compute::reduce(begin, end, out, compute::max<T>(), queue); };
    if (w.primitive == REDUCE && w.op == OP_ARGMIN) {
        job.arrays[SECOND].type = 0;
        return [=](auto &queue) {
            compute::copy_n(compute::min_element(begin, end, queue), 1, out, queue);
        };
    }
    if (w.primitive == PARTITION && !w.mask_type && !w.joined)
        return [=, rest = start_of<T>(job, SECOND)](auto &queue) {
            compute::partition_copy(begin, end, out, rest, _1 < limit, queue);
        };
    if (w.primitive == UNIQUE)
        return [=](auto &queue) { compute::unique_copy(begin, end, out, queue); };
    if (w.primitive == REDUCE_BY_KEY && is_sum(w))
        return [=](auto &queue) {
            compute::reduce_by_key(words, words_end, begin, words_out, out, queue);
        };
    if (w.primitive == TRANSFORM)
        return [=](auto &queue) { compute::transform(begin, end, out, _1 + (_1 == T(0)), queue); };
    if (w.primitive == MERGE) {
        auto other = start_of<T>(job, COMPANION),
             other_end = other + job.arrays[COMPANION].view.count;
        return [=](auto &queue) {
            compute::merge(begin, end - (other_end - other), other, other_end, out, queue);
        };
    }
    if (w.primitive == FIND)
        return [=, index = start_of<uint32_t>(job, OUTPUT)](auto &queue) mutable {
            auto found = compute::find_if(begin, end, _1 < limit, queue);
            index.write(found == end ? UINT32_MAX : uint32_t(found - begin), queue);
        };
    if (w.primitive == GATHER)
        return [=](auto &queue) { compute::gather(words, words_end, begin, out, queue); };
    if (w.primitive == SCATTER)
        return [=](auto &queue) { compute::scatter(begin, end, words, out, queue); };
    if (w.primitive == SORT && w.value_type == CLTICK_U32 && !w.descending && !w.by_less) {
        job.in_place = true;
        return [=](auto &queue) {
            compute::stable_sort_by_key(out, out + (end - begin), words_out, queue);
        };
    }
    return {};
}

static Work plan(job &job)
{
    cltick_type type = job.workload.type;
    if (!is_plain(job.workload))
        return {};
    Queued work = with_any_type(type, [&](auto zero) { return plan_any<decltype(zero)>(job); });
    if (!work)
        work = with_type<uint32_t, float>(
            type, [&](auto zero) { return plan_common<decltype(zero)>(job); });
    if (!work)
        return {};
    job.arrays[OUTPUT_COUNT].type = 0;
    return [work, queue = compute::command_queue(job.queue)]() mutable {
        work(queue);
        queue.finish();
    };
}

const contender bench_peer = make_peer<plan, true>("boost", OPENCL_PEER);
