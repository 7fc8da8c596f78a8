/* The public structs' sizes and offsets are the binary interface, so these numbers never change. A
 * new field takes the place of reserved words. */
#include "tests/support/harness.h"

struct pin {
    const char *field;
    size_t offset, pinned;
};

static void check_pins(const char *type, const struct pin *pins)
{
    for (; pins->field; pins++)
        ck_assert_msg(pins->offset == pins->pinned, "%s: %s is %zu, not %zu", type, pins->field,
                      pins->offset, pins->pinned);
}

#define AT(field, offset) ((struct pin){#field, offsetof(pinned_type, field), offset})
#define STRUCT(type, size, ...)                                                                    \
    do {                                                                                           \
        typedef type pinned_type;                                                                  \
        check_pins(#type, (struct pin[]){{"its size", sizeof(type), size}, __VA_ARGS__, {0}});     \
    } while (0)

START_TEST(structs_keep_their_layout)
{
    STRUCT(cltick_time, 24, AT(ns, 0), AT(error_ns, 8), AT(source, 16), AT(reserved_word, 20));
    STRUCT(cltick_event_times, 160, AT(queued, 0), AT(submit, 24), AT(start, 48), AT(end, 72),
           AT(complete, 96), AT(busy_ns, 120), AT(reserved, 128));
    STRUCT(cltick_span, 80, AT(start, 0), AT(end, 24), AT(label, 48), AT(reserved, 56));
    STRUCT(cltick_array, 64, AT(buffer, 0), AT(type, 8), AT(width, 12), AT(offset, 16),
           AT(stride, 24), AT(field_offset, 32), AT(host, 40), AT(pointer, 48), AT(reserved, 56));
    STRUCT(cltick_limit, 8, AT(bits, 0));
    STRUCT(cltick_rows, 128, AT(offsets, 0), AT(item_limit, 64), AT(length, 72), AT(inner, 80),
           AT(item_step, 88), AT(outer_step, 96), AT(reserved, 104));
    STRUCT(cltick_custom_op, 32, AT(combine, 0), AT(identity, 8), AT(reserved, 16));
    STRUCT(cltick_operand, 112, AT(name, 0), AT(value, 8), AT(type, 16), AT(written, 20),
           AT(array, 24), AT(array_limit, 88), AT(reserved, 96));
    STRUCT(cltick_scan_desc, 480, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(output, 144), AT(total, 208), AT(op, 272), AT(exclusive, 276), AT(custom_op, 280),
           AT(initial, 312), AT(map, 320), AT(preamble, 328), AT(operands, 336),
           AT(operand_count, 344), AT(build, 352), AT(statement, 360), AT(reserved, 368));
    STRUCT(cltick_reduce_desc, 472, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(output, 144), AT(output_index, 208), AT(op, 272), AT(reserved_word, 276),
           AT(custom_op, 280), AT(map, 312), AT(preamble, 320), AT(operands, 328),
           AT(operand_count, 336), AT(build, 344), AT(reserved, 352));
    STRUCT(cltick_compact_desc, 568, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(input, 80), AT(output, 144), AT(output_indices, 208), AT(output_count, 272),
           AT(output_limit, 336), AT(mask, 344), AT(predicate, 408), AT(preamble, 416),
           AT(operands, 424), AT(operand_count, 432), AT(build, 440), AT(statement, 448),
           AT(columns, 456), AT(column_count, 464), AT(reserved, 472));
    STRUCT(cltick_mask_desc, 368, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(output, 144), AT(predicate, 208), AT(preamble, 216), AT(operands, 224),
           AT(operand_count, 232), AT(build, 240), AT(reserved, 248));
    STRUCT(cltick_partition_desc, 560, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(input, 80), AT(output, 144), AT(output_rejected, 208), AT(output_count, 272),
           AT(mask, 336), AT(predicate, 400), AT(preamble, 408), AT(operands, 416),
           AT(operand_count, 424), AT(build, 432), AT(statement, 440), AT(columns, 448),
           AT(column_count, 456), AT(reserved, 464));
    STRUCT(cltick_unique_desc, 472, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(output, 144), AT(output_indices, 208), AT(output_count, 272), AT(output_limit, 336),
           AT(statement, 344), AT(preamble, 352), AT(operands, 360), AT(operand_count, 368),
           AT(build, 376), AT(columns, 384), AT(column_count, 392), AT(reserved, 400));
    STRUCT(cltick_run_length_desc, 472, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(input, 80), AT(output, 144), AT(output_lengths, 208), AT(output_count, 272),
           AT(output_limit, 336), AT(reserved, 344));
    STRUCT(cltick_reduce_by_key_desc, 608, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(keys, 80), AT(input, 144), AT(output, 208), AT(output_keys, 272),
           AT(output_count, 336), AT(output_limit, 400), AT(op, 408), AT(reserved_word, 412),
           AT(custom_op, 416), AT(map, 448), AT(preamble, 456), AT(operands, 464),
           AT(operand_count, 472), AT(build, 480), AT(reserved, 488));
    STRUCT(cltick_scan_by_key_desc, 472, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(keys, 80), AT(input, 144), AT(output, 208), AT(op, 272), AT(exclusive, 276),
           AT(custom_op, 280), AT(map, 312), AT(preamble, 320), AT(operands, 328),
           AT(operand_count, 336), AT(build, 344), AT(reserved, 352));
    STRUCT(cltick_segmented_reduce_desc, 480, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(input, 80), AT(input_limit, 144), AT(offsets, 152), AT(output, 216), AT(op, 280),
           AT(reserved_word, 284), AT(custom_op, 288), AT(map, 320), AT(preamble, 328),
           AT(operands, 336), AT(operand_count, 344), AT(build, 352), AT(reserved, 360));
    STRUCT(cltick_reduce_rows_desc, 608, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(rows, 80), AT(input, 208), AT(output, 272), AT(output_indices, 336), AT(op, 400),
           AT(reserved_word, 404), AT(custom_op, 408), AT(map, 440), AT(preamble, 448),
           AT(operands, 456), AT(operand_count, 464), AT(build, 472), AT(reserved, 480));
    STRUCT(cltick_scan_rows_desc, 544, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(rows, 80), AT(input, 208), AT(output, 272), AT(op, 336), AT(exclusive, 340),
           AT(custom_op, 344), AT(map, 376), AT(preamble, 384), AT(operands, 392),
           AT(operand_count, 400), AT(build, 408), AT(reserved, 416));
    STRUCT(cltick_search_desc, 544, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(keys, 144), AT(key_count, 208), AT(device_key_count, 216), AT(output_lower, 280),
           AT(output_upper, 344), AT(descending, 408), AT(reserved_word, 412), AT(reserved, 416));
    STRUCT(cltick_merge_desc, 800, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(values_input, 144), AT(other_count, 208), AT(other_device_count, 216),
           AT(other_input, 280), AT(other_values_input, 344), AT(output, 408),
           AT(values_output, 472), AT(output_indices, 536), AT(output_count, 600),
           AT(descending, 664), AT(reserved_word, 668), AT(reserved, 672));
    STRUCT(cltick_find_desc, 440, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(output_index, 144), AT(mask, 208), AT(predicate, 272), AT(preamble, 280),
           AT(operands, 288), AT(operand_count, 296), AT(build, 304), AT(reserved, 312));
    STRUCT(cltick_sort_desc, 536, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(output, 144), AT(values_input, 208), AT(values_output, 272), AT(output_indices, 336),
           AT(descending, 400), AT(reserved_word, 404), AT(map, 408), AT(preamble, 416),
           AT(operands, 424), AT(operand_count, 432), AT(build, 440), AT(columns, 448),
           AT(column_count, 456), AT(reserved, 464));
    STRUCT(cltick_sort_rows_desc, 664, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(rows, 80), AT(input, 208), AT(output, 272), AT(values_input, 336),
           AT(values_output, 400), AT(output_indices, 464), AT(descending, 528),
           AT(reserved_word, 532), AT(reserved, 536));
    STRUCT(cltick_sort_by_desc, 568, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(input, 80), AT(output, 144), AT(values_input, 208), AT(values_output, 272),
           AT(output_indices, 336), AT(less, 400), AT(preamble, 408), AT(operands, 416),
           AT(operand_count, 424), AT(build, 432), AT(reserved, 440));
    STRUCT(cltick_top_k_desc, 544, AT(count, 0), AT(device_count, 8), AT(label, 72), AT(input, 80),
           AT(output, 144), AT(values_input, 208), AT(values_output, 272), AT(output_indices, 336),
           AT(k, 400), AT(smallest, 408), AT(reserved_word, 412), AT(reserved, 416));
    STRUCT(cltick_top_k_rows_desc, 672, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(rows, 80), AT(input, 208), AT(output, 272), AT(values_input, 336),
           AT(values_output, 400), AT(output_indices, 464), AT(k, 528), AT(smallest, 536),
           AT(reserved_word, 540), AT(reserved, 544));
    STRUCT(cltick_build, 64, AT(options, 0), AT(item_type, 8), AT(result_type, 16),
           AT(reserved, 24));
    STRUCT(cltick_transform_desc, 384, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(input, 80), AT(output, 144), AT(map, 208), AT(statement, 216), AT(preamble, 224),
           AT(operands, 232), AT(operand_count, 240), AT(build, 248), AT(reserved, 256));
    STRUCT(cltick_column, 128, AT(input, 0), AT(output, 64));
    STRUCT(cltick_gather_desc, 296, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(indices, 80), AT(indexed_limit, 144), AT(columns, 152), AT(column_count, 160),
           AT(output_indices, 168), AT(reserved, 232));
    STRUCT(cltick_histogram_desc, 360, AT(count, 0), AT(device_count, 8), AT(label, 72),
           AT(input, 80), AT(output, 144), AT(bin_count, 208), AT(lower, 216), AT(upper, 224),
           AT(closed, 232), AT(map_type, 236), AT(map, 240), AT(preamble, 248), AT(operands, 256),
           AT(operand_count, 264), AT(build, 272), AT(edges, 280), AT(weights, 288),
           AT(reserved, 296));
}
END_TEST

int main(void)
{
    if (sizeof(void *) != 8) {
        harness_note_skip("layout", "the pins are for 64-bit hosts");
        return HARNESS_SKIPPED;
    }
    Suite *suite = suite_create("layout");
    TCase *structs = tcase_create("structs");
    tcase_add_test(structs, structs_keep_their_layout);
    suite_add_tcase(suite, structs);
    return harness_run(suite);
}
