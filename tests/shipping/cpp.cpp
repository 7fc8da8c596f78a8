// cltick.hpp with the Khronos bindings, Boost.Compute and host ranges.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <boost/compute/container/vector.hpp>
#include <cltick.hpp>

#include <array>
#include <complex>
#include <iostream>
#include <string>

namespace
{

using numbers = std::vector<cl_uint>;

void require(bool holds, const char *what)
{
    if (!holds)
        throw std::logic_error(what);
}
#define REQUIRE(condition) require(condition, #condition)

struct particle {
    cl_float mass;
    cl_short charge;
};

template <class T> bool is_described_as(cltick_type type, cl_uint width)
{
    const cltick_array array = cltick::array(static_cast<const T *>(nullptr));
    return array.type == type && array.width == width;
}

void types_are_deduced()
{
    REQUIRE(is_described_as<bool>(CLTICK_U8, 1));
    REQUIRE(is_described_as<long long>(CLTICK_I64, 1));
    REQUIRE(is_described_as<cl_float3>(CLTICK_F32, 4));
    REQUIRE(is_described_as<std::complex<double>>(CLTICK_F64, 2));
    REQUIRE((is_described_as<std::array<cl_ushort, 5>>(CLTICK_U16, 5)));
    REQUIRE(is_described_as<boost::compute::int2_>(CLTICK_I32, 2));
    REQUIRE(is_described_as<particle>(CLTICK_U8, sizeof(particle)));

    const particle particles[2] = {};
    const cltick_array charges = cltick::field(cltick::array(particles), &particle::charge);
    REQUIRE(charges.type == CLTICK_I16 && charges.width == 1 && charges.host == particles);
    REQUIRE(charges.stride == sizeof(particle) && charges.field_offset == sizeof(cl_float));
}

cltick::Scan scan_of(cltick_array input, cltick_array output, size_t count)
{
    cltick::Scan scan;
    scan.input = input;
    scan.output = output;
    scan.count = count;
    return scan;
}

void host_ranges_and_boost_vectors(const cl::CommandQueue &queue)
{
    const numbers input{3, 1, 4};
    numbers sums(3);
    scan_of(cltick::array(input), cltick::array(sums.data()), 3).run(queue);
    REQUIRE((sums == numbers{3, 4, 8}));

    boost::compute::command_queue other(queue());
    boost::compute::vector<cl_uint> vector(input.begin(), input.end(), other);
    const cltick_array tail = cltick::array(vector.begin() + 1);
    scan_of(tail, tail, 2).enqueue(other, {other.enqueue_marker()}).wait();
    scan_of(cltick::array(vector), cltick::array(sums), 3).run(other);
    REQUIRE((sums == numbers{3, 4, 9}));
}

void events_and_ranges(const cl::Context &context, const cl::CommandQueue &queue)
{
    numbers values{3, 1, 4};
    const cl::Buffer buffer(queue, values.begin(), values.end(), false);
    const cltick_array items = cltick::buffer<cl_uint>(buffer);
    const cltick::Scan scan = scan_of(items, items, 3);
    scan.reserve(queue);

    cl::UserEvent gate(context);
    cltick::range both(queue, "both");
    const cltick::event first = scan.enqueue(queue, std::vector<cl::Event>{gate});
    const cl::Event second(scan.enqueue(queue(), {first, gate, first.get()}).release());
    const cltick::event covering = both.end();
    const bool waited = second.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING;
    gate.setStatus(CL_COMPLETE);
    REQUIRE(waited);
    REQUIRE(covering.spans().size() == 2);
    REQUIRE(covering.times().start.ns == first.times().start.ns);
    cl::copy(queue, buffer, values.begin(), values.end());
    REQUIRE((values == numbers{3, 7, 15}));

    std::string message;
    try {
        both.end();
    } catch (const cltick::error &error) {
        message = error.what();
    }
    REQUIRE(message == "the range has ended already");
}

void a_refusal_throws_and_closes_the_range(const cl::CommandQueue &queue)
{
    std::string message;
    try {
        const cltick::range scoped(queue, "refused");
        const numbers host(1);
        scan_of(cltick::array(host), cltick::array(host), 1).enqueue(queue);
    } catch (const cltick::error &error) {
        REQUIRE(error.code() == CL_INVALID_VALUE);
        message = error.what();
    }
    REQUIRE(message.find("input.host") != std::string::npos);
    REQUIRE(cltickEndRange(queue(), nullptr) != CL_SUCCESS);
}

} // namespace

int main()
try {
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::CommandQueue queue(context, cl::QueueProperties::Profiling);
    types_are_deduced();
    host_ranges_and_boost_vectors(queue);
    events_and_ranges(context, queue);
    a_refusal_throws_and_closes_the_range(queue);
    return 0;
} catch (const std::exception &error) {
    std::cerr << "FAILED: " << error.what() << '\n';
    return 1;
}
