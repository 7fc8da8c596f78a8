// CUB, on CUDA's first device, with inputs made and outputs digested in CUDA's own memory.
#include "bench/peers/cub.cuh"

#include <cub/version.cuh>
#include <stdexcept>

namespace
{

constexpr unsigned blocks = 2048, threads = 256;

void require(cudaError_t status)
{
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

__global__ void fill(void *data, view view, source source)
{
    for (uint64_t i = blockIdx.x * threads + threadIdx.x; i < view.count; i += blocks * threads)
        fill_item(data, &view, &source, i);
}

__device__ unsigned long long digest_sum;

__global__ void digest(const void *data, view view, digest_rule rule)
{
    uint64_t sum = 0;
    for (uint64_t i = blockIdx.x * threads + threadIdx.x; i < view.count; i += blocks * threads)
        sum += digest_item(data, &view, &rule, i);
    atomicAdd(&digest_sum, sum);
}

// Holds the stream while the host enqueues, so that CUDA's events, like OpenCL's START and END,
// leave out the time to launch.
__global__ void hold_stream()
{
    constexpr long long cycles = 100000;
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

Call plan(const Arrays &arrays)
{
    if (is_packed(arrays.job.workload))
        for (auto family :
             {plan_scan_or_reduce, plan_selection, plan_sort_or_histogram, plan_rows, plan_ordered})
            if (Call call = family(arrays))
                return call;
    return {};
}

struct Peer {
    Arrays arrays;
    Call call{};
    void *scratch = nullptr;
    size_t scratch_bytes = 0;
    cudaEvent_t start = nullptr, end = nullptr;
    std::string setup_failure{};

    void set_up()
    {
        for (int role = INPUT; role < ROLE_COUNT; role++) {
            const array &array = arrays.job.arrays[role];
            if (!array.type)
                continue;
            require(cudaMalloc(&arrays.data[role], array.bytes));
            if (role < OUTPUT)
                fill<<<blocks, threads>>>(arrays.data[role], array.view, array.source);
            else
                require(cudaMemset(arrays.data[role], 0xa5, array.bytes));
        }
        call = plan(arrays);
        require(call(nullptr, scratch_bytes));
        require(cudaMalloc(&scratch, scratch_bytes));
        require(cudaEventCreate(&start));
        require(cudaEventCreate(&end));
        require(cudaDeviceSynchronize());
    }

    void run(double *device_ns)
    {
        if (!setup_failure.empty())
            throw std::runtime_error(setup_failure);
        if (!arrays.job.device_clock) {
            require(call(scratch, scratch_bytes));
            require(cudaStreamSynchronize(nullptr));
            return;
        }
        hold_stream<<<1, 1>>>();
        require(cudaEventRecord(start));
        require(call(scratch, scratch_bytes));
        require(cudaEventRecord(end));
        require(cudaEventSynchronize(end));
        float milliseconds = 0;
        require(cudaEventElapsedTime(&milliseconds, start, end));
        *device_ns = milliseconds * 1e6;
    }

    ~Peer()
    {
        for (void *data : arrays.data)
            cudaFree(data);
        cudaFree(scratch);
        if (end) {
            cudaEventDestroy(start);
            cudaEventDestroy(end);
        }
    }
};

void *open_peer(job *job)
{
    if (!plan({*job, {}}))
        return nullptr;
    auto *peer = new Peer{{*job, {}}};
    if (const char *failure = failure_of([&] { peer->set_up(); }))
        peer->setup_failure = failure;
    return peer;
}

uint64_t digest_output(void *state, role which)
{
    const Arrays &arrays = static_cast<Peer *>(state)->arrays;
    array array = arrays.job.arrays[which];
    const void *data = arrays.data[which];
    if (arrays.job.workload.primitive == PARTITION && which == SECOND) {
        // CUB writes the rejected items backwards from the end of its one output.
        data = arrays.data[OUTPUT];
        array.view.first += arrays.job.count - 1;
        array.view.stride = -1;
    }
    if (arrays.job.workload.top_k) {
        // CUB leaves them unsorted.
        array.rule.mode = DIGEST_TOP;
        array.rule.keys = arrays.job.arrays[INPUT].source;
    }
    unsigned long long sum = 0;
    cudaMemcpyToSymbol(digest_sum, &sum, sizeof sum);
    digest<<<blocks, threads>>>(data, array.view, array.rule);
    cudaMemcpyFromSymbol(&sum, digest_sum, sizeof sum);
    return sum;
}

const char *run_peer(void *state, double *device_ns)
{
    return failure_of([&] { static_cast<Peer *>(state)->run(device_ns); });
}

void close_peer(void *state)
{
    delete static_cast<Peer *>(state);
}

const std::string version = std::to_string(CUB_MAJOR_VERSION) + "." +
                            std::to_string(CUB_MINOR_VERSION) + "." +
                            std::to_string(CUB_SUBMINOR_VERSION);

} // namespace

const contender bench_peer = {"cub",      CUDA_PEER,     open_peer,      run_peer,
                              close_peer, digest_output, version.c_str()};
