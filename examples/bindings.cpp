// cltick from C++ with the Khronos bindings: keeps the readings above a threshold and sums them,
// with no read-back in between.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <cltick.hpp>

#include <iostream>
#include <numeric>
#include <vector>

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
    const cltick_operand operand = cltick::operand("threshold", threshold);

    cltick::Compact keep;
    keep.count = values.size();
    keep.input = cltick::buffer<cl_uint>(readings);
    keep.predicate = "x > threshold";
    keep.operands = &operand;
    keep.operand_count = 1;
    keep.output = cltick::buffer<cl_uint>(high);
    keep.output_count = cltick::buffer<cl_uint>(high_count);

    cltick::Reduce add;
    add.count = values.size();
    add.device_count = keep.output_count;
    add.input = keep.output;
    add.output = cltick::buffer<cl_ulong>(total);

    cltick::event kept = keep.enqueue(queue);
    cltick::event added = add.enqueue(queue, {kept});

    cl_ulong sum = 0;
    queue.enqueueReadBuffer(total, CL_TRUE, 0, sizeof sum, &sum);
    std::cout << "compact " << kept.times().busy_ns / 1000 << " us, reduce "
              << added.times().busy_ns / 1000 << " us, sum " << sum << '\n';
    return sum == std::accumulate(values.begin() + threshold, values.end(), cl_ulong{}) ? 0 : 1;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
