/* The least that a device needs to move some bytes, or to launch a kernel. Each group takes `span`
 * vectors. */

#if IS_CPU
typedef uint8 vector;
#else
typedef uint4 vector;
#endif

#if IS_CPU && defined(__clang__)
#define STORE(value, address) __builtin_nontemporal_store(value, address)
#else
#define STORE(value, address) (*(address) = (value))
#endif

#define FOR_EACH_VECTOR(i)                                                                         \
    for (uint i = get_group_id(0) * span + get_local_id(0),                                        \
              end = min(count, (uint)(get_group_id(0) + 1) * span);                                \
         i < end; i += get_local_size(0))

kernel void copy_all(global const vector *restrict from, global vector *restrict to, uint count,
                     uint span)
{
    FOR_EACH_VECTOR (i)
        STORE(from[i], to + i);
}

kernel void read_all(global const vector *restrict from, global vector *restrict to, uint count,
                     uint span)
{
    vector sum = 0;
#pragma unroll 4
    FOR_EACH_VECTOR (i)
        sum += from[i];
    /* Almost never true, but it keeps every load alive. */
    if (all(sum == count))
        *to = sum;
}

kernel void empty(void)
{
}
