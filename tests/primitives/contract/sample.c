#include "tests/primitives/contract/sample.h"

#include "tests/primitives/fixture/value.h"
#include "tests/support/spy.h"

#include <string.h>

enum {
    WRITTEN = 1 << 0,
    REQUIRED = 1 << 1,
    EXTRA = 1 << 2, /* not in the plain variant */
    COUNTER = 1 << 3,
    ONE_ITEM = 1 << 4,
    ONE_MORE = 1 << 5,
    BYTES = 1 << 6,
    BITS = 1 << 7,
    COUNT = WRITTEN | COUNTER | ONE_ITEM,
};

#define FIELD(Name, field, traits)                                                                 \
    {                                                                                              \
        PRIMITIVE_##Name, traits, #field, offsetof(struct sample, desc.Name.field)                 \
    }
#define COLUMN(Name, field, traits)                                                                \
    {                                                                                              \
        PRIMITIVE_##Name, traits, #field, offsetof(struct sample, column.field)                    \
    }
#define SORTED_WITH_KEYS(Name)                                                                     \
    FIELD(Name, values_input, REQUIRED | EXTRA), FIELD(Name, values_output, WRITTEN | EXTRA),      \
        FIELD(Name, output_indices, WRITTEN | COUNTER | EXTRA)

static const struct field {
    enum primitive_id primitive;
    unsigned traits;
    const char *name;
    size_t offset;
} fields[] = {
    FIELD(Scan, input, REQUIRED),
    FIELD(Scan, output, WRITTEN | REQUIRED),
    FIELD(Scan, total, WRITTEN | ONE_ITEM | EXTRA),
    FIELD(Reduce, input, REQUIRED),
    FIELD(Reduce, output, WRITTEN | ONE_ITEM),
    FIELD(Reduce, output_index, COUNT | EXTRA),
    FIELD(Compact, input, REQUIRED),
    FIELD(Compact, output, WRITTEN),
    FIELD(Compact, output_indices, WRITTEN | COUNTER | EXTRA),
    FIELD(Compact, output_count, COUNT),
    FIELD(Compact, mask, REQUIRED | BYTES),
    FIELD(Mask, input, 0),
    FIELD(Mask, output, WRITTEN | REQUIRED | BITS),
    FIELD(Partition, input, REQUIRED),
    FIELD(Partition, output, WRITTEN | REQUIRED),
    FIELD(Partition, output_rejected, WRITTEN | EXTRA),
    FIELD(Partition, output_count, COUNT),
    FIELD(Partition, mask, REQUIRED | BYTES),
    FIELD(Unique, input, REQUIRED),
    FIELD(Unique, output, WRITTEN),
    FIELD(Unique, output_indices, WRITTEN | COUNTER | EXTRA),
    FIELD(Unique, output_count, COUNT),
    FIELD(RunLength, input, REQUIRED),
    FIELD(RunLength, output, WRITTEN),
    FIELD(RunLength, output_lengths, WRITTEN | COUNTER),
    FIELD(RunLength, output_count, COUNT),
    FIELD(ReduceByKey, keys, REQUIRED),
    FIELD(ReduceByKey, input, REQUIRED),
    FIELD(ReduceByKey, output, WRITTEN | REQUIRED),
    FIELD(ReduceByKey, output_keys, WRITTEN),
    FIELD(ReduceByKey, output_count, COUNT),
    FIELD(ScanByKey, keys, REQUIRED),
    FIELD(ScanByKey, input, REQUIRED),
    FIELD(ScanByKey, output, WRITTEN | REQUIRED),
    FIELD(SegmentedReduce, input, REQUIRED),
    FIELD(SegmentedReduce, offsets, REQUIRED | COUNTER | ONE_MORE),
    FIELD(SegmentedReduce, output, WRITTEN | REQUIRED),
    FIELD(ReduceRows, input, REQUIRED),
    FIELD(ReduceRows, output, WRITTEN),
    FIELD(ReduceRows, output_indices, WRITTEN | COUNTER | EXTRA),
    FIELD(ScanRows, input, REQUIRED),
    FIELD(ReduceRows, rows.offsets, REQUIRED | COUNTER | ONE_MORE),
    FIELD(ScanRows, output, WRITTEN | REQUIRED),
    FIELD(Search, input, 0),
    FIELD(Search, keys, REQUIRED),
    FIELD(Search, output_lower, WRITTEN | COUNTER),
    FIELD(Search, output_upper, WRITTEN | COUNTER | EXTRA),
    FIELD(Search, device_key_count, COUNTER | ONE_ITEM | EXTRA),
    FIELD(Merge, input, REQUIRED),
    FIELD(Merge, other_input, REQUIRED | ONE_ITEM),
    FIELD(Merge, output, WRITTEN | ONE_MORE),
    FIELD(Merge, values_input, REQUIRED | EXTRA),
    FIELD(Merge, other_values_input, REQUIRED | ONE_ITEM | EXTRA),
    FIELD(Merge, values_output, WRITTEN | ONE_MORE | EXTRA),
    FIELD(Merge, output_indices, WRITTEN | COUNTER | ONE_MORE | EXTRA),
    FIELD(Find, input, 0),
    FIELD(Find, mask, REQUIRED | BYTES),
    FIELD(Find, output_index, COUNT | REQUIRED),
    FIELD(Sort, input, REQUIRED),
    FIELD(Sort, output, WRITTEN),
    SORTED_WITH_KEYS(Sort),
    FIELD(SortRows, input, REQUIRED),
    FIELD(SortRows, output, WRITTEN),
    SORTED_WITH_KEYS(SortRows),
    FIELD(SortBy, input, REQUIRED),
    FIELD(SortBy, output, WRITTEN),
    SORTED_WITH_KEYS(SortBy),
    FIELD(TopK, input, REQUIRED),
    FIELD(TopK, output, WRITTEN),
    SORTED_WITH_KEYS(TopK),
    FIELD(TopKRows, input, REQUIRED),
    FIELD(TopKRows, output, WRITTEN),
    SORTED_WITH_KEYS(TopKRows),
    FIELD(Gather, indices, REQUIRED),
    COLUMN(Gather, input, REQUIRED),
    COLUMN(Gather, output, WRITTEN | REQUIRED),
    FIELD(Scatter, indices, REQUIRED),
    COLUMN(Scatter, input, REQUIRED),
    COLUMN(Scatter, output, WRITTEN | REQUIRED),
    FIELD(Transform, input, REQUIRED),
    FIELD(Transform, output, WRITTEN | REQUIRED),
    FIELD(Histogram, input, REQUIRED),
    FIELD(Histogram, output, WRITTEN | REQUIRED | COUNTER),
};

static void add_slot(struct sample *sample, const struct field *field, size_t count)
{
    unsigned traits = field->traits;
    cltick_type type = traits & BITS ? CLTICK_BIT : traits & BYTES ? CLTICK_U8 : CLTICK_U32;
    size_t length = traits & ONE_ITEM ? 1 : count + !!(traits & ONE_MORE);
    struct slot *slot = &sample->slots[sample->slot_count++];
    *slot = (struct slot){.name = field->name,
                          .array = (cltick_array *)((char *)sample + field->offset),
                          .length = length,
                          .size = traits & BITS ? (length + 7) / 8 : length * types[type].size,
                          .written = traits & WRITTEN,
                          .required = traits & REQUIRED,
                          .counter = traits & COUNTER};
    cl_uchar filler = slot->written ? SAMPLE_UNTOUCHED : 0;
    void *bytes = memset(scratch_memory(slot->size), filler, slot->size);
    *slot->array = (cltick_array){.buffer = buffer_copy_of(bytes, slot->size), .type = type};
}

static void add_settings(struct sample *sample, size_t count, bool every_array)
{
    static const cl_uint limit = 1;
    static const cltick_operand operand = {.name = "limit", .value = &limit, .type = CLTICK_U32};
    union any_desc *desc = &sample->desc;
    switch (sample->primitive) {
    case PRIMITIVE_Reduce:
        desc->Reduce.op = every_array ? CLTICK_MIN : CLTICK_SUM;
        break;
    case PRIMITIVE_Mask:
        desc->Mask.predicate = "x <= limit";
        desc->Mask.operands = &operand;
        desc->Mask.operand_count = 1;
        break;
    case PRIMITIVE_SegmentedReduce:
        desc->SegmentedReduce.input_limit = CLTICK_LIMIT(count);
        break;
    case PRIMITIVE_ReduceRows:
        desc->ReduceRows.op = every_array ? CLTICK_MIN : CLTICK_SUM;
        desc->ReduceRows.rows.item_limit = CLTICK_LIMIT(count);
        break;
    case PRIMITIVE_ScanRows:
        desc->ScanRows.rows = (cltick_rows){.length = 1, .inner = 2};
        break;
    case PRIMITIVE_Search:
        desc->Search.key_count = count;
        break;
    case PRIMITIVE_Merge:
        desc->Merge.other_count = count != 0;
        break;
    case PRIMITIVE_SortRows:
        desc->SortRows.rows.length = 1;
        break;
    case PRIMITIVE_SortBy:
        desc->SortBy.less = "a < b";
        break;
    case PRIMITIVE_TopK:
        desc->TopK.k = count;
        break;
    case PRIMITIVE_TopKRows:
        desc->TopKRows.k = desc->TopKRows.rows.length = 1;
        break;
    case PRIMITIVE_Gather:
    case PRIMITIVE_Scatter:
        desc->Gather.indexed_limit = CLTICK_LIMIT(count);
        desc->Gather.columns = &sample->column;
        desc->Gather.column_count = 1;
        break;
    case PRIMITIVE_Histogram:
        desc->Histogram.bin_count = count;
        break;
    default:
        break;
    }
}

void sample_init(struct sample *sample, enum primitive_id primitive, size_t count, bool every_array)
{
    memset(sample, 0, sizeof *sample);
    sample->primitive = primitive;
    sample->desc.common.count = count;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (fields[i].primitive == primitive && (every_array || !(fields[i].traits & EXTRA)))
            add_slot(sample, &fields[i], count);
    if (every_array)
        add_slot(sample, &(struct field)FIELD(Scan, device_count, COUNTER | ONE_ITEM), count);
    add_settings(sample, count, every_array);
}

cl_int sample_enqueue(const struct sample *sample, cl_command_queue queue, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    return primitives[sample->primitive].enqueue(queue, &sample->desc, wait_count, wait_list,
                                                 event);
}

bool sample_outputs_are_untouched(const struct sample *sample)
{
    for (const struct slot *slot = sample->slots; slot < sample->slots + sample->slot_count;
         slot++) {
        cl_uchar *bytes =
            buffer_read(slot->array->buffer, 0, slot->size, scratch_memory(slot->size));
        for (size_t i = 0; slot->written && i < slot->size; i++)
            if (bytes[i] != SAMPLE_UNTOUCHED)
                return false;
    }
    return true;
}

void expect_refusal(enum primitive_id primitive, const void *desc, cl_int code, const char *word,
                    const char *what)
{
    unsigned long commands = spy.commands;
    cl_event event = NULL;
    for (int reserving = 0; reserving < 2; reserving++) {
        cl_int status = reserving
                            ? primitives[primitive].reserve(shared.queue, desc, NULL)
                            : primitives[primitive].enqueue(shared.queue, desc, 0, NULL, &event);
        const char *message = status == CL_SUCCESS ? "" : cltickGetLastError();
        ck_assert_msg(status == code && strstr(message, word),
                      "cltick%s%s, %s: gave %d \"%s\", not %d with \"%s\"",
                      reserving ? "Reserve" : "Enqueue", primitives[primitive].name, what, status,
                      message, code, word);
    }
    ck_assert_msg(!event && spy.commands == commands, "%s, %s: something was enqueued",
                  primitives[primitive].name, what);
}
