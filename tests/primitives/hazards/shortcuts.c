/* Inputs that only just miss the conditions of a faster path. */
#include "tests/primitives/buffers.h"
#include "tests/support/random.h"

/* One launch's worth of keys, and enough for two cores. */
static const size_t counts[] = {1025, 200001};

/* Sorts the keys in place with their positions as values, and requires the stable order. */
static void expect_stable_sort(const cl_uint *keys, size_t count)
{
    cl_uint *positions = scratch_memory(count * sizeof *positions);
    for (cl_uint i = 0; i < count; i++)
        positions[i] = i;
    cltick_array key_array = ARRAY(buffer_copy_of(keys, count * sizeof *keys), U32);
    cltick_array values = ARRAY(buffer_copy_of(positions, count * sizeof *positions), U32);
    ENQUEUE(Sort, cltick_sort_desc, .count = count, .input = key_array, .output = key_array,
            .values_input = values, .values_output = values);
    const cl_uint *sorted = BUFFER_ITEMS(cl_uint, key_array.buffer, count);
    const cl_uint *origins = BUFFER_ITEMS(cl_uint, values.buffer, count);
    ck_assert_all(i, count, origins[i] < count && keys[origins[i]] == sorted[i]);
    ck_assert_all(i, count - 1,
                  sorted[i] < sorted[i + 1] ||
                      (sorted[i] == sorted[i + 1] && origins[i] < origins[i + 1]));
}

/* The flaw is a step down among rising keys, or a tie among falling ones. */
START_TEST(keys_in_order_but_for_one_step)
{
    size_t count = counts[_i / 2];
    bool falling = _i % 2;
    const size_t flaws[] = {1, 513, count / 2, count / 2 + 1, count - 1, count};
    cl_uint *keys = scratch_memory(count * sizeof *keys);
    for (size_t f = 0; f < sizeof flaws / sizeof *flaws; f++) {
        cl_uint step = (cl_uint)(CL_UINT_MAX / (count + 4));
        keys[0] = falling ? CL_UINT_MAX : 2 * step;
        for (size_t i = 1; i < count; i++) {
            if (falling)
                keys[i] = keys[i - 1] - (i == flaws[f] ? 0 : step);
            else
                keys[i] = i == flaws[f] ? keys[i - 1] - 1 : keys[i - 1] + step;
        }
        expect_stable_sort(keys, count);
    }
}
END_TEST

enum crowding { EVEN, ONE_KEY, ONE_CLUSTER, EVERY_SCALE, COMB, ZEROS_AND_NANS, CROWDING_COUNT };

static cl_uint crowded_key(enum crowding crowding, struct random *random)
{
    cl_uint any = (cl_uint)random_below(random, (cl_ulong)1 << 32);
    cl_uint choice = (cl_uint)random_below(random, 32);
    switch (crowding) {
    case ONE_KEY:
        return choice % 2 ? 0x3f800000 : any;
    case ONE_CLUSTER:
        return choice ? 0xc1234567 + any % 999 : any;
    case EVERY_SCALE:
        return any >> choice;
    case COMB:
        return any & 0xff8000ff;
    case ZEROS_AND_NANS:
        return choice < 9 ? any & 0x80000000 : choice < 12 ? any | 0x7f800001 : any;
    default:
        return any;
    }
}

static cl_long float_rank(cl_uint bits)
{
    cl_long size = bits & 0x7fffffff;
    return size > 0x7f800000 ? CL_INT_MAX : bits >> 31 ? -size : size;
}

/* Cores guess from a sample that keys lie evenly in each bucket. The sort with indices is checked,
 * and the sort of bare keys, which goes another way, must give the same bits. */
START_TEST(keys_that_crowd_together)
{
    enum { COUNT = 500009 };
    struct random random = {harness_setting("TEST_SEED", 1)};
    cl_uint *keys = scratch_memory(COUNT * sizeof *keys);
    cl_mem order = BUFFER_FILLED(cl_uint, 77, COUNT);
    for (enum crowding crowding = 0; crowding < CROWDING_COUNT; crowding++) {
        for (size_t i = 0; i < COUNT; i++)
            keys[i] = crowded_key(crowding, &random);
        cltick_array array = ARRAY(buffer_copy_of(keys, COUNT * sizeof *keys), F32);
        ENQUEUE(Sort, cltick_sort_desc, .count = COUNT, .input = array, .output_indices = {order},
                .descending = _i == 1);
        ENQUEUE(Sort, cltick_sort_desc, .count = COUNT, .input = array, .output = array,
                .descending = _i == 1);
        const cl_uint *origins = BUFFER_ITEMS(cl_uint, order, COUNT);
        const cl_uint *sorted = BUFFER_ITEMS(cl_uint, array.buffer, COUNT);
        ck_assert_all(i, COUNT, origins[i] < COUNT && keys[origins[i]] == sorted[i]);
        ck_assert_all(i, COUNT - 1,
                      float_rank(sorted[i]) == float_rank(sorted[i + 1])
                          ? origins[i] < origins[i + 1]
                          : (float_rank(sorted[i]) > float_rank(sorted[i + 1])) == _i);
    }
}
END_TEST

START_TEST(one_stray_index_among_many)
{
    enum { COUNT = 300, STRAY = 127 };
    cl_uint numbers[COUNT];
    cl_uint indices[COUNT];
    for (cl_uint i = 0; i < COUNT; i++) {
        numbers[i] = 1000 + i;
        indices[i] = i != STRAY ? COUNT - 2 - i % (COUNT - 1) : _i ? CL_UINT_MAX : COUNT - 1;
    }
    cltick_column column = {ARRAY(buffer_copy_of(numbers, sizeof numbers), U32),
                            ARRAY(BUFFER_FILLED(cl_uint, 77, COUNT), U32)};
    ENQUEUE(Gather, cltick_gather_desc, .count = COUNT, .indexed_limit = CLTICK_LIMIT(COUNT - 1),
            .indices = ARRAY(buffer_copy_of(indices, sizeof indices), U32), .columns = &column,
            .column_count = 1);
    const cl_uint *gathered = BUFFER_ITEMS(cl_uint, column.output.buffer, COUNT);
    ck_assert_all(i, COUNT, gathered[i] == (i == STRAY ? 0 : numbers[indices[i]]));
}
END_TEST

Suite *shortcut_hazards_suite(void)
{
    Suite *suite = suite_create("ShortcutHazards");
    suite_add_loop(suite, "once", keys_in_order_but_for_one_step, 4);
    suite_add_loop(suite, "once", keys_that_crowd_together, 2);
    suite_add_loop(suite, "once", one_stray_index_among_many, 2);
    return suite;
}
