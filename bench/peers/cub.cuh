// What the files of the CUB peer share. There are several so that they compile side by side.
#ifndef CLTICK_BENCH_PEERS_CUB_CUH
#define CLTICK_BENCH_PEERS_CUB_CUH

#include "bench/peers/peer.hpp"

#include <cuda_runtime.h>

// A CUB call: sizes its scratch when given none, else launches on the default stream.
using Call = std::function<cudaError_t(void *scratch, size_t &bytes)>;

// The job's arrays in CUDA's memory.
struct Arrays {
    ::job &job;
    void *data[ROLE_COUNT];

    template <typename T> T *at(role which) const
    {
        return static_cast<T *>(data[which]) + job.arrays[which].view.first;
    }
};

// Each gives an empty call for a job that is not its own.
Call plan_scan_or_reduce(const Arrays &arrays);
Call plan_selection(const Arrays &arrays);
Call plan_sort_or_histogram(const Arrays &arrays);
Call plan_rows(const Arrays &arrays);
Call plan_ordered(const Arrays &arrays);

#define CUB_CALL(function, ...)                                                                    \
    Call([=](void *scratch, size_t &bytes) { return cub::function(scratch, bytes, __VA_ARGS__); })

#endif
