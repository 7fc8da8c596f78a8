// cltick from C++ with the Khronos bindings: keeps the readings above a threshold and sums them,
// with no read-back in between. The bindings' objects give their handles with operator().
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <cltick.h>

#include <iostream>
#include <numeric>
#include <stdexcept>
#include <vector>

static cltick_array array_of(const cl::Buffer &buffer, cltick_type type)
{
    cltick_array array{};
    array.buffer = buffer();
    array.type = type;
    return array;
}

// Works for every primitive, since they all have one signature.
template <typename Primitive, typename Descriptor>
static cl::Event enqueue(Primitive primitive, const cl::CommandQueue &queue, const Descriptor &desc)
{
    cl::Event event;
    if (primitive(queue(), &desc, 0, nullptr, &event()) != CL_SUCCESS)
        throw std::runtime_error(cltickGetLastError());
    return event;
}

static double microseconds(const cl::Event &event)
{
    return double(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                  event.getProfilingInfo<CL_PROFILING_COMMAND_START>()) /
           1e3;
}

int main()
try {
    cl::Context context(CL_DEVICE_TYPE_ALL);
    cl::CommandQueue queue(context, cl::QueueProperties::Profiling);

    std::vector<cl_uint> values(1000000);
    std::iota(values.begin(), values.end(), 1U);
    cl::Buffer readings(queue, values.begin(), values.end(), true);
    cl::Buffer high(context, CL_MEM_READ_WRITE, values.size() * sizeof(cl_uint));
    cl::Buffer high_count(context, CL_MEM_READ_WRITE, sizeof(cl_uint));
    cl::Buffer total(context, CL_MEM_READ_WRITE, sizeof(cl_ulong));

    const cl_uint threshold = 250000;
    cltick_operand operand{};
    operand.name = "threshold";
    operand.type = CLTICK_U32;
    operand.value = &threshold;

    cltick_compact_desc keep{};
    keep.count = values.size();
    keep.input = array_of(readings, CLTICK_U32);
    keep.predicate = "x > threshold";
    keep.operands = &operand;
    keep.operand_count = 1;
    keep.output = array_of(high, CLTICK_U32);
    keep.output_count = array_of(high_count, CLTICK_U32);

    cltick_reduce_desc add{};
    add.count = values.size();
    add.device_count = keep.output_count;
    add.input = keep.output;
    add.output = array_of(total, CLTICK_U64);

    cl::Event kept = enqueue(cltickEnqueueCompact, queue, keep);
    cl::Event added = enqueue(cltickEnqueueReduce, queue, add);

    cl_ulong sum = 0;
    queue.enqueueReadBuffer(total, CL_TRUE, 0, sizeof sum, &sum);
    std::cout << "compact " << microseconds(kept) << " us, reduce " << microseconds(added)
              << " us, sum " << sum << '\n';
    return sum == std::accumulate(values.begin() + threshold, values.end(), cl_ulong{}) ? 0 : 1;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
