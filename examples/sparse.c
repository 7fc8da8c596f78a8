/* Builds a sparse matrix (CSR) from triples that come in any order and may repeat, and multiplies a
 * vector by it. There is no kernel of our own, and only the product is read back. */
#include "example.h"

enum { SIDE = 2000, TRIPLES = 200000 };

static cltick_array array_of(const struct example *cl, cltick_type type, size_t bytes,
                             void *contents)
{
    return (cltick_array){.buffer = example_buffer(cl, bytes, contents), .type = type};
}

int main(void)
{
    static cl_uint row_of[TRIPLES], column_of[TRIPLES];
    static cl_float value_of[TRIPLES], factors[SIDE], expected[SIDE];
    for (size_t k = 0; k < SIDE; k++)
        factors[k] = (cl_float)(example_random() % 8);
    for (size_t k = 0; k < TRIPLES; k++) {
        row_of[k] = example_random() % SIDE;
        column_of[k] = example_random() % SIDE;
        value_of[k] = (cl_float)(example_random() % 8);
        expected[row_of[k]] += value_of[k] * factors[column_of[k]];
    }

    struct example cl = example_open();
    const cltick_array rows = array_of(&cl, CLTICK_U32, sizeof row_of, row_of),
                       columns = array_of(&cl, CLTICK_U32, sizeof column_of, column_of),
                       values = array_of(&cl, CLTICK_F32, sizeof value_of, value_of),
                       vector = array_of(&cl, CLTICK_F32, sizeof factors, factors),
                       keys = array_of(&cl, CLTICK_U64, TRIPLES * sizeof(cl_ulong), NULL),
                       places = array_of(&cl, CLTICK_U64, TRIPLES * sizeof(cl_ulong), NULL),
                       entries = array_of(&cl, CLTICK_F32, sizeof value_of, NULL),
                       entry_count = array_of(&cl, CLTICK_U32, sizeof(cl_uint), NULL),
                       offsets = array_of(&cl, CLTICK_U32, (SIDE + 1) * sizeof(cl_uint), NULL),
                       product = array_of(&cl, CLTICK_F32, sizeof expected, NULL);

    /* Sort by row and then by column, and add up the triples that have the same place. */
    const cltick_sort_desc sort = {.count = TRIPLES,
                                   .input = rows,
                                   .output = keys,
                                   .map = "upsample(x, columns[i])",
                                   .operands =
                                       &(cltick_operand){.name = "columns", .array = columns},
                                   .operand_count = 1,
                                   .values_input = values,
                                   .values_output = values};
    const cltick_reduce_by_key_desc add = {.count = TRIPLES,
                                           .keys = keys,
                                           .input = values,
                                           .output = entries,
                                           .output_keys = places,
                                           .output_count = entry_count};
    /* The entries' rows and columns take the place of the triples'. */
    const cltick_transform_desc split = {
        .count = TRIPLES,
        .device_count = entry_count,
        .input = places,
        .output = rows,
        .map = "x >> 32",
        .statement = "columns[i] = (uint)x;",
        .operands = &(cltick_operand){.name = "columns", .written = CL_TRUE, .array = columns},
        .operand_count = 1};
    /* With no needles, a search gives where each of 0, 1, 2 and so on begins. */
    const cltick_search_desc starts = {.count = SIDE + 1,
                                       .keys = rows,
                                       .key_count = TRIPLES,
                                       .device_key_count = entry_count,
                                       .output_lower = offsets};
    const cltick_reduce_rows_desc multiply = {
        .count = SIDE,
        .rows.offsets = offsets,
        .input = entries,
        .output = product,
        .map = "x * vector[columns[i]]",
        .operands = (cltick_operand[]){{.name = "vector", .array = vector},
                                       {.name = "columns", .array = columns}},
        .operand_count = 2};
    require(cltickEnqueueSort(cl.queue, &sort, 0, NULL, NULL));
    require(cltickEnqueueReduceByKey(cl.queue, &add, 0, NULL, NULL));
    require(cltickEnqueueTransform(cl.queue, &split, 0, NULL, NULL));
    require(cltickEnqueueSearch(cl.queue, &starts, 0, NULL, NULL));
    require(cltickEnqueueReduceRows(cl.queue, &multiply, 0, NULL, NULL));

    /* The numbers are small and whole, so the sums are exact in any order. */
    cl_float *found = example_take(&cl, product.buffer, sizeof expected);
    for (size_t k = 0; k < SIDE; k++)
        if (found[k] != expected[k])
            errx(1, "row %zu gives %g, not %g", k, found[k], expected[k]);
    printf("%d rows, all correct\n", SIDE);

    free(found);
    const cltick_array rest[] = {rows,   columns, values,      vector, keys,
                                 places, entries, entry_count, offsets};
    for (size_t k = 0; k < sizeof rest / sizeof *rest; k++)
        require(clReleaseMemObject(rest[k].buffer));
    example_close(&cl);
    return 0;
}
