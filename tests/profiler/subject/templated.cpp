// Reaches OpenCL through templates that are inlined, in a namespace that reports know as a
// library's.
extern "C" {
#include "tests/support/rig.h"
}

namespace boost
{
template <typename T> struct element {
    size_t index;
    void operator=(T value) const
    {
        must(clEnqueueWriteBuffer(rig.queue, rig.buffer, CL_TRUE, index * sizeof value,
                                  sizeof value, &value, 0, nullptr, nullptr));
    }
};
} // namespace boost

namespace solver
{
template <typename T> __attribute__((noinline)) void fill(size_t count)
{
    for (size_t i = 0; i < count; i++)
        boost::element<T>{i} = 1; /* assign */
}
} // namespace solver

int main()
{
    rig_connect(0);
    rig.buffer = rig_buffer(1024);
    solver::fill<float>(100);
}
