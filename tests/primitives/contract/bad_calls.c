/* Wrong arguments other than arrays, and fields that contradict each other. */
#include "tests/primitives/contract/sample.h"
#include "tests/support/spy.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum { COUNT = 64 };

static void expect_error(cl_int status, cl_int code, const char *word)
{
    ck_assert_int_eq(status, code);
    ck_assert_msg(strstr(cltickGetLastError(), word), "\"%s\" lacks \"%s\"", cltickGetLastError(),
                  word);
}

START_TEST(bad_queues_and_wait_lists_are_refused)
{
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, false);
    cl_event own = suite_new_gate(shared.context);
    cl_event foreign = suite_new_gate(suite_other_context());
    spy.watched_queue = shared.queue;
    unsigned long launches = spy.launches;

    expect_refusal(sample.primitive, NULL, CL_INVALID_VALUE, "desc", "no descriptor");
    expect_error(primitives[_i].run(shared.queue, NULL), CL_INVALID_VALUE, "desc");
    expect_error(sample_enqueue(&sample, NULL, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE, "queue");
    expect_error(primitives[_i].reserve(NULL, &sample.desc, NULL), CL_INVALID_COMMAND_QUEUE,
                 "queue");
    expect_error(sample_enqueue(&sample, shared.queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST,
                 "wait_list");
    expect_error(sample_enqueue(&sample, shared.queue, 0, &own, NULL), CL_INVALID_EVENT_WAIT_LIST,
                 "wait_list");
    expect_error(sample_enqueue(&sample, shared.queue, 2, (cl_event[]){own, NULL}, NULL),
                 CL_INVALID_EVENT_WAIT_LIST, "wait_list");
    expect_error(sample_enqueue(&sample, shared.queue, 2, (cl_event[]){own, foreign}, NULL),
                 CL_INVALID_CONTEXT, "wait_list");

    ck_assert_cl(clSetUserEventStatus(own, CL_COMPLETE));
    ck_assert_cl(clSetUserEventStatus(foreign, CL_COMPLETE));
    ck_assert_uint_eq(spy.launches, launches);
    ck_assert(sample_outputs_are_untouched(&sample));
}
END_TEST

START_TEST(reserved_words_must_be_zero)
{
#define RESERVED_BYTES(Name, desc_type) sizeof((desc_type *)NULL)->reserved,
    static const size_t reserved_bytes[] = {CLTICK_FOR_EACH_PRIMITIVE(RESERVED_BYTES)};
    struct sample sample;
    sample_init(&sample, (enum primitive_id)_i, COUNT, false);
    size_t *end = (size_t *)((char *)&sample.desc + primitives[_i].desc_size);
    for (size_t *word = end - reserved_bytes[_i] / sizeof *end; word < end; word++) {
        *word = SIZE_MAX / 2 + 1;
        expect_refusal(sample.primitive, &sample.desc, CL_INVALID_VALUE, "reserved",
                       "a reserved word");
        *word = 0;
    }
}
END_TEST

/* The changes are statements on `desc`, a valid descriptor. The message must contain `word`. */
#define REFUSE(Name, word, ...)                                                                    \
    do {                                                                                           \
        struct sample sample;                                                                      \
        sample_init(&sample, PRIMITIVE_##Name, COUNT, false);                                      \
        __typeof__(sample.desc.Name) *desc = &sample.desc.Name;                                    \
        __VA_ARGS__;                                                                               \
        expect_refusal(PRIMITIVE_##Name, desc, CL_INVALID_VALUE, word, #__VA_ARGS__);              \
    } while (0)

static cltick_array roomy(cltick_type type, cl_uint width)
{
    return (cltick_array){
        .buffer = BUFFER_FILLED(cl_ulong, 0, 8 * COUNT), .type = type, .width = width};
}

#define REFUSE_BAD_OPERATORS(Name)                                                                 \
    REFUSE(Name, "op", desc->op = CLTICK_XOR + 1);                                                 \
    REFUSE(Name, "op", desc->op = CLTICK_AND, desc->input.type = desc->output.type = CLTICK_F32);  \
    REFUSE(Name, "identity", desc->custom_op.combine = "a + b");                                   \
    REFUSE(Name, "combine", desc->custom_op.identity = "0");                                       \
    REFUSE(Name, "reserved", desc->custom_op.reserved[1] = 1);                                     \
    REFUSE(Name, "output", desc->output.type = CLTICK_BIT);                                        \
    REFUSE(Name, "width", desc->output = roomy(CLTICK_U32, 2))

START_TEST(bad_operators_are_refused)
{
    REFUSE_BAD_OPERATORS(Scan);
    REFUSE_BAD_OPERATORS(Reduce);
    REFUSE_BAD_OPERATORS(ReduceByKey);
    REFUSE_BAD_OPERATORS(ScanByKey);
    REFUSE_BAD_OPERATORS(ReduceRows);
    REFUSE_BAD_OPERATORS(ScanRows);
    REFUSE_BAD_OPERATORS(SegmentedReduce);
    REFUSE(Scan, "total", desc->total = roomy(CLTICK_U64, 1));
    REFUSE(Scan, "output", desc->input = (cltick_array){0}, desc->map = "1", desc->output.type = 0);
    REFUSE(Reduce, "output_index", desc->output_index = roomy(CLTICK_U32, 1));
    REFUSE(Reduce, "output_index", desc->op = CLTICK_MIN, desc->output_index = roomy(CLTICK_U32, 1),
           desc->input = roomy(CLTICK_U32, 2), desc->output = roomy(CLTICK_U32, 2));
    REFUSE(Reduce, "reserved", desc->reserved_word = 1);
    REFUSE(ReduceByKey, "reserved", desc->reserved_word = 1);
    REFUSE(ReduceByKey, "output_keys", desc->output_keys.type = CLTICK_F32);
    REFUSE(SegmentedReduce, "reserved", desc->reserved_word = 1);
}
END_TEST

START_TEST(bad_selections_are_refused)
{
    REFUSE(Compact, "predicate", desc->predicate = "x > 0");
    REFUSE(Compact, "mask", desc->mask = roomy(CLTICK_F32, 1));
    REFUSE(Compact, "mask", desc->mask = roomy(CLTICK_U8, 2));
    REFUSE(Compact, "mask", desc->mask.type = CLTICK_BIT, desc->mask.stride = 2);
    REFUSE(Compact, "output", desc->output.type = CLTICK_F32);
    REFUSE(Compact, "output", desc->output = roomy(CLTICK_U32, 2));
    REFUSE(Compact, "output", desc->output_limit = CLTICK_LIMIT(COUNT / 2),
           desc->output.offset = COUNT / 2 + 1);
    REFUSE(Compact, "input", desc->input.type = desc->output.type = CLTICK_BIT);
    REFUSE(Mask, "predicate", desc->predicate = NULL);
    REFUSE(Mask, "output", desc->output.type = 0);
    REFUSE(Mask, "output", desc->output = roomy(CLTICK_F32, 1));
    REFUSE(Partition, "predicate", desc->predicate = "x > 0");
    REFUSE(Partition, "output_rejected", desc->output_rejected = roomy(CLTICK_U64, 1));
    REFUSE(Unique, "output", desc->output.type = CLTICK_I32);
    REFUSE(RunLength, "output", desc->output.type = CLTICK_I32);
}
END_TEST

START_TEST(narrow_counts_are_refused)
{
    /* With no input, the count needs no memory. */
    size_t too_many = ((size_t)1 << 32) + 1;
    cltick_compact_desc desc = {
        .count = too_many, .predicate = "1", .output_limit = CLTICK_LIMIT(1)};
    desc.output_count = roomy(CLTICK_U32, 1);
    expect_refusal(PRIMITIVE_Compact, &desc, CL_INVALID_VALUE, "output_count", "2^32 + 1 items");
    desc.output_count = roomy(CLTICK_U64, 1);
    desc.output_indices = roomy(CLTICK_U32, 1);
    expect_refusal(PRIMITIVE_Compact, &desc, CL_INVALID_VALUE, "output_indices", "2^32 + 1 items");

    desc.count = (size_t)1 << 31;
    desc.output_count = roomy(CLTICK_I32, 1);
    expect_refusal(PRIMITIVE_Compact, &desc, CL_INVALID_VALUE, "output_count", "2^31 items");
    desc.count++;
    desc.output_count = roomy(CLTICK_I64, 1);
    desc.output_indices = roomy(CLTICK_I32, 1);
    expect_refusal(PRIMITIVE_Compact, &desc, CL_INVALID_VALUE, "output_indices", "2^31 + 1 items");
}
END_TEST

#define REFUSE_OPERAND(word, ...)                                                                  \
    REFUSE(Scan, word, desc->map = "x", desc->operand_count = 1,                                   \
           desc->operands = operand_copy((cltick_operand){__VA_ARGS__}))

static const cltick_operand *operand_copy(cltick_operand operand)
{
    return memcpy(scratch_memory(sizeof operand), &operand, sizeof operand);
}

START_TEST(bad_operands_are_refused)
{
    static const cl_uint one = 1;
    const cltick_operand scalar = {.name = "k", .value = &one, .type = CLTICK_U32};
    const cltick_operand same[CLTICK_MAX_OPERANDS + 1] = {scalar, scalar};
    cltick_array table = roomy(CLTICK_U32, 1);
    REFUSE(Scan, "operand", desc->map = "x", desc->operand_count = 1);
    REFUSE(Scan, "operand", desc->map = "x", desc->operands = same, desc->operand_count = 2);
    REFUSE(Scan, "operand_count", desc->map = "x", desc->operands = same,
           desc->operand_count = CLTICK_MAX_OPERANDS + 1);
    REFUSE_OPERAND("name", .value = &one, .type = CLTICK_U32);
    REFUSE_OPERAND("name", .name = "", .value = &one, .type = CLTICK_U32);
    REFUSE_OPERAND("name", .name = "two words", .value = &one, .type = CLTICK_U32);
    REFUSE_OPERAND("name", .name = "x", .value = &one, .type = CLTICK_U32);
    REFUSE_OPERAND("name", .name = "i", .value = &one, .type = CLTICK_U32);
    REFUSE_OPERAND("operands[0]", .name = "k");
    REFUSE_OPERAND("operands[0]", .name = "k", .value = &one);
    REFUSE_OPERAND("operands[0]", .name = "k", .value = &one, .type = CLTICK_U32, .array = table);
    REFUSE_OPERAND("operands[0]", .name = "k", .array = table,
                   .array_limit = CLTICK_LIMIT(16 * COUNT + 1));
    REFUSE_OPERAND("operands[0]", .name = "k", .array = {table.buffer, CLTICK_U32, .stride = 8});
    REFUSE_OPERAND("written", .name = "k", .array = table, .written = CL_TRUE);
    REFUSE_OPERAND("reserved", .name = "k", .array = table, .reserved[1] = 1);
}
END_TEST

/* The room left in a region that has overflowed must not pass for a large limit. */
START_TEST(negative_limits_are_refused)
{
    size_t region = 4, used = 5;
    REFUSE(Compact, "below zero", desc->output_limit = CLTICK_LIMIT(region - used));
    REFUSE(ReduceByKey, "below zero", desc->output_limit = CLTICK_LIMIT(-3));
    REFUSE(Scatter, "below zero", desc->indexed_limit = CLTICK_LIMIT(region - used));
}
END_TEST

/* That is what a program built for version 0.1 passes. */
START_TEST(bare_numbers_are_refused_as_limits)
{
    REFUSE(Compact, "CLTICK_LIMIT(5)", desc->output_limit.bits = 5);
    REFUSE(Unique, "output_limit", desc->output_limit.bits = 5);
    REFUSE(RunLength, "output_limit", desc->output_limit.bits = 5);
    REFUSE(ReduceByKey, "output_limit", desc->output_limit.bits = 5);
    REFUSE(ReduceRows, "rows.item_limit", desc->rows.item_limit.bits = 5);
    REFUSE(ReduceRows, "not both", desc->rows.length = 1);
    REFUSE(ScanRows, "rows.item_limit", desc->rows.item_limit = CLTICK_LIMIT(1));
    REFUSE(ScanRows, "overlap", desc->rows.outer_step = 1);
    REFUSE(ScanRows, "limit", desc->rows.length = SIZE_MAX);
    REFUSE(ScanRows, "limit", desc->rows.outer_step = SIZE_MAX);
    REFUSE(ScanRows, "rows.reserved", desc->rows.reserved[2] = 1);
    REFUSE(Search, "key_count", desc->key_count = SIZE_MAX);
    REFUSE(Merge, "other_count", desc->other_count = SIZE_MAX);
    REFUSE(SegmentedReduce, "input_limit", desc->input_limit.bits = 5);
    REFUSE(Gather, "indexed_limit", desc->indexed_limit.bits = 5);
    REFUSE(Scatter, "indexed_limit", desc->indexed_limit.bits = 5);
    REFUSE_OPERAND("operands[0].array_limit", .name = "k", .array = roomy(CLTICK_U32, 1),
                   .array_limit = {5});
}
END_TEST

START_TEST(bad_sorts_moves_and_bins_are_refused)
{
    REFUSE(Sort, "input", desc->input = roomy(CLTICK_U32, 2), desc->output = roomy(CLTICK_U32, 2));
    REFUSE(Sort, "input", desc->input.type = desc->output.type = CLTICK_BIT);
    REFUSE(Sort, "output", desc->output.type = CLTICK_F32);
    REFUSE(Sort, "values_output", desc->values_input = roomy(CLTICK_U32, 1),
           desc->values_output = roomy(CLTICK_U32, 2));
    REFUSE(Sort, "reserved", desc->reserved_word = 1);
    REFUSE(Gather, "indices", desc->indices.type = CLTICK_F32);
    REFUSE(Gather, "columns", desc->columns = NULL);
    REFUSE(Gather, "column_count", desc->column_count = 0);
    REFUSE(Gather, "column_count", desc->column_count = CLTICK_MAX_COLUMNS + 1);
    REFUSE(Gather, "columns[0]", sample.column.output.type = CLTICK_F32, (void)desc);
    REFUSE(Scatter, "indices", desc->indices = roomy(CLTICK_U32, 2));
    REFUSE(Scatter, "columns[0]", desc->indexed_limit = CLTICK_LIMIT(COUNT + 1));
    REFUSE(Histogram, "bin_count", desc->bin_count = 0);
    REFUSE(Histogram, "input", desc->input = roomy(CLTICK_U32, 2));
    REFUSE(Histogram, "upper", desc->lower = 5, desc->upper = 5);
    REFUSE(Histogram, "upper", desc->lower = 5, desc->upper = 4);
    REFUSE(Histogram, "lower", desc->lower = 0.5, desc->upper = 4);
    REFUSE(Histogram, "lower", desc->input.type = CLTICK_F32, desc->lower = NAN, desc->upper = 4);
    REFUSE(Histogram, "upper", desc->input.type = CLTICK_F32, desc->upper = INFINITY);
    cltick_array weights = roomy(CLTICK_F32, 1);
    REFUSE(Histogram, "of weights", desc->weights = &weights, desc->output.type = CLTICK_U32);
}
END_TEST

static void *fail_differently(void *began_empty)
{
    *(bool *)began_empty = cltickGetLastError()[0] == '\0';
    cltickEnqueueScan(NULL, &(cltick_scan_desc){0}, 0, NULL, NULL);
    return NULL;
}

START_TEST(each_thread_has_its_own_message)
{
    REFUSE(Reduce, "reserved", desc->reserved_word = 1);
    pthread_t thread;
    bool began_empty = false;
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_differently, &began_empty), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert(began_empty);
    ck_assert_ptr_nonnull(strstr(cltickGetLastError(), "reserved"));
}
END_TEST

Suite *bad_calls_suite(void)
{
    Suite *suite = suite_create("BadCalls");
    suite_add_for_each_primitive(suite, "refusal", bad_queues_and_wait_lists_are_refused);
    suite_add_for_each_primitive(suite, "refusal", reserved_words_must_be_zero);
    suite_add(suite, "refusal", bad_operators_are_refused);
    suite_add(suite, "refusal", bad_selections_are_refused);
    suite_add(suite, "refusal", narrow_counts_are_refused);
    suite_add(suite, "refusal", bad_operands_are_refused);
    suite_add(suite, "refusal", negative_limits_are_refused);
    suite_add(suite, "refusal", bare_numbers_are_refused_as_limits);
    suite_add(suite, "refusal", bad_sorts_moves_and_bins_are_refused);
    suite_add(suite, "refusal threads", each_thread_has_its_own_message);
    return suite;
}
