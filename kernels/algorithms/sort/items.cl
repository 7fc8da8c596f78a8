/* What the passes move, and between where. An item is a key and, unless PAYLOAD_BYTES is 0, a
 * payload: its value or, with CARRIES_INDICES, its first index. */
#include "algorithms/sort/order.cl"

#define PAYLOAD_UNITS (PAYLOAD_BYTES ? PAYLOAD_BYTES / PAYLOAD_UNIT_BYTES : 1)
typedef struct {
    UNSIGNED(PAYLOAD_UNIT_BYTES) unit[PAYLOAD_UNITS];
} payload_t;

/* Items start in the input, and go back and forth between the scratch and their home: the outputs
 * or, for want of one, more scratch. */
#define SIDE_INPUT 0u
#define SIDE_SCRATCH 1u
#define SIDE_HOME 2u

/* Mesa keeps a struct in scratch memory if it has padding and is copied. */
typedef struct {
    global uchar *keys, *payloads;
    ulong key_step, payload_step, name;
} side_t;

#if KEYS_IN_OUTPUT
#define HOME_KEYS(c) output_address(c, 0)
#define HOME_KEY_STEP(c) output_step(c)
#elif KEYS_IN_VALUES
#define HOME_KEYS(c) (values_output_address(c, 0) + (c)->arg.key_offset)
#define HOME_KEY_STEP(c) values_output_step(c)
#else
#define HOME_KEYS(c) (WORK(c, spare_keys))
#define HOME_KEY_STEP(c) input_BYTES
#endif

#if PAYLOAD_BYTES && !CARRIES_INDICES
#define INPUT_PAYLOADS(c) values_input_address(c, 0)
#define INPUT_PAYLOAD_STEP(c) values_input_step(c)
#define HOME_PAYLOADS(c) values_output_address(c, 0)
#define HOME_PAYLOAD_STEP(c) values_output_step(c)
#else
#define INPUT_PAYLOADS(c) (c)->work
#define INPUT_PAYLOAD_STEP(c) PAYLOAD_BYTES
#ifdef output_indices_TYPE
#define HOME_PAYLOADS(c) output_indices_address(c, 0)
#define HOME_PAYLOAD_STEP(c) output_indices_step(c)
#else
#define HOME_PAYLOADS(c) (WORK(c, spare_payloads))
#define HOME_PAYLOAD_STEP(c) PAYLOAD_BYTES
#endif
#endif

INLINE side_t side_of(const call_t *c, uint name)
{
    /* Choosing between the call's fields themselves would keep it in memory. */
    side_t input = {input_address(c, 0), INPUT_PAYLOADS(c), input_step(c), INPUT_PAYLOAD_STEP(c),
                    0};
    side_t scratch = {WORK(c, scratch_keys), WORK(c, scratch_payloads), input_BYTES, PAYLOAD_BYTES,
                      0};
    side_t home = {HOME_KEYS(c), HOME_PAYLOADS(c), HOME_KEY_STEP(c), HOME_PAYLOAD_STEP(c), 0};
#define BY_SIDE(field)                                                                             \
    (name == SIDE_INPUT ? input.field : name == SIDE_SCRATCH ? scratch.field : home.field)
    side_t side = {BY_SIDE(keys), BY_SIDE(payloads), BY_SIDE(key_step), BY_SIDE(payload_step),
                   name};
    return side;
}

INLINE bits_t key_get(const side_t *side, ulong i)
{
    return *(const global bits_t *)(side->keys + i * side->key_step);
}

INLINE void key_put(const side_t *side, ulong i, bits_t key)
{
    *(global bits_t *)(side->keys + i * side->key_step) = key;
}

#define PAYLOAD_UNITS_AT(side, i)                                                                  \
    ((global UNSIGNED(PAYLOAD_UNIT_BYTES) *)((side)->payloads + (i) * (side)->payload_step))

INLINE payload_t payload_get(const side_t *side, ulong i)
{
    payload_t payload = {{0}};
#if CARRIES_INDICES
    payload.unit[0] = side->name == SIDE_INPUT ? (uint)i : *PAYLOAD_UNITS_AT(side, i);
#else
    FOR_UNROLLED (int u = 0; u < PAYLOAD_BYTES / PAYLOAD_UNIT_BYTES; u++)
        payload.unit[u] = PAYLOAD_UNITS_AT(side, i)[u];
#endif
    return payload;
}

INLINE void payload_put(const side_t *side, ulong i, payload_t payload)
{
#if defined(output_indices_TYPE) && output_indices_BYTES == 8
    if (side->name == SIDE_HOME) {
        *(global ulong *)PAYLOAD_UNITS_AT(side, i) = payload.unit[0];
        return;
    }
#endif
    FOR_UNROLLED (int u = 0; u < PAYLOAD_BYTES / PAYLOAD_UNIT_BYTES; u++)
        PAYLOAD_UNITS_AT(side, i)[u] = payload.unit[u];
}

/* Copies every `stride`th item from `first` up to `end`, BATCH at a time. */
INLINE void items_copy(const side_t *to, const side_t *from, ulong first, ulong end, ulong stride)
{
    enum { BATCH = LOADS_IN_FLIGHT };
    bool payloads_stay = PAYLOAD_BYTES ? !CARRIES_INDICES && to->payloads == from->payloads : true;
    if (to->keys == from->keys && payloads_stay)
        return;
#if CPU_ENGINE
#pragma clang loop interleave(disable) unroll(disable)
#else
#pragma unroll 1
#endif
    for (ulong i = first; i < end; i += BATCH * stride) {
        bits_t keys[BATCH];
        payload_t payloads[BATCH];
        FOR_UNROLLED (uint b = 0; b < BATCH; b++) {
            ulong item = b && i + b * stride < end ? i + b * stride : i;
            keys[b] = key_get(from, item);
            payloads[b] = payload_get(from, item);
        }
        FOR_UNROLLED (uint b = 0; b < BATCH; b++) {
            if (!b || i + b * stride < end) {
                key_put(to, i + b * stride, keys[b]);
                payload_put(to, i + b * stride, payloads[b]);
            }
        }
    }
}
