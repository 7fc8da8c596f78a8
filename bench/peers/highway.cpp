// Highway's VQSort, on one thread.
#include "bench/peers/peer.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <memory>

static Work plan(job &job)
{
    const workload &w = job.workload;
    if (w.primitive != SORT || !is_plain(w) || w.value_type || w.to_indices)
        return {};
    job.in_place = true;
    return with_type<uint16_t, int16_t, uint32_t, int32_t, uint64_t, int64_t, float, double>(
        w.type, [&](auto zero) -> Work {
            auto *keys = on_host<decltype(zero)>(job, OUTPUT);
            return [keys, &job, sorter = std::make_shared<hwy::Sorter>()] {
                if (job.workload.descending)
                    (*sorter)(keys, job.count, hwy::SortDescending());
                else
                    (*sorter)(keys, job.count, hwy::SortAscending());
            };
        });
}

const contender bench_peer = make_peer<plan>("highway", HOST_PEER);
