/* SELECT city, SUM(amount) FROM orders JOIN customers USING (id)
 * GROUP BY city ORDER BY 2 DESC LIMIT 10
 *
 * There is no kernel of our own, and only the ten rows are read back. */
#include "example.h"

enum { CUSTOMERS = 20000, ORDERS = 300000, CITIES = 500, TOP = 10 };

static cltick_array words(const struct example *cl, size_t count, cl_uint *contents)
{
    return (cltick_array){.buffer = example_buffer(cl, count * sizeof *contents, contents),
                          .type = CLTICK_U32};
}

int main(void)
{
    /* The ids are the even numbers, backwards, so half of the orders have no customer. */
    static cl_uint id_of[CUSTOMERS], city_of[CUSTOMERS], buyer_of[ORDERS], amount_of[ORDERS],
        expected[CITIES];
    for (cl_uint k = 0; k < CUSTOMERS; k++) {
        id_of[k] = 2 * (CUSTOMERS - 1 - k);
        city_of[k] = example_random() % CITIES;
    }
    for (size_t k = 0; k < ORDERS; k++) {
        buyer_of[k] = example_random() % (2 * CUSTOMERS);
        amount_of[k] = example_random() % 1000;
        if (buyer_of[k] % 2 == 0)
            expected[city_of[CUSTOMERS - 1 - buyer_of[k] / 2]] += amount_of[k];
    }

    struct example cl = example_open();
    const cltick_array ids = words(&cl, CUSTOMERS, id_of), cities = words(&cl, CUSTOMERS, city_of),
                       buyers = words(&cl, ORDERS, buyer_of),
                       amounts = words(&cl, ORDERS, amount_of), matches = words(&cl, ORDERS, NULL),
                       ends = words(&cl, ORDERS, NULL), joined = words(&cl, 1, NULL),
                       groups = words(&cl, CITIES, NULL), sums = words(&cl, CITIES, NULL),
                       group_count = words(&cl, 1, NULL), top_cities = words(&cl, TOP, NULL),
                       top_sums = words(&cl, TOP, NULL);

    /* Join: look each buyer up among the sorted ids, and keep the orders for which there is one. */
    const cltick_sort_desc index = {.count = CUSTOMERS,
                                    .input = ids,
                                    .output = ids,
                                    .values_input = cities,
                                    .values_output = cities};
    const cltick_search_desc look_up = {.count = ORDERS,
                                        .input = buyers,
                                        .keys = ids,
                                        .key_count = CUSTOMERS,
                                        .output_lower = matches,
                                        .output_upper = ends};
    const cltick_compact_desc keep = {.count = ORDERS,
                                      .input = matches,
                                      .output = matches,
                                      .output_count = joined,
                                      .predicate = "x < ends[i]",
                                      .operands = &(cltick_operand){.name = "ends", .array = ends},
                                      .operand_count = 1,
                                      .columns = &(cltick_column){amounts, amounts},
                                      .column_count = 1};
    /* Group: each match gives way to its customer's city. */
    const cltick_sort_desc group = {.count = ORDERS,
                                    .device_count = joined,
                                    .input = matches,
                                    .output = matches,
                                    .map = "cities[x]",
                                    .operands =
                                        &(cltick_operand){.name = "cities", .array = cities},
                                    .operand_count = 1,
                                    .values_input = amounts,
                                    .values_output = amounts};
    const cltick_reduce_by_key_desc add = {.count = ORDERS,
                                           .device_count = joined,
                                           .keys = matches,
                                           .input = amounts,
                                           .output = sums,
                                           .output_keys = groups,
                                           .output_count = group_count,
                                           .output_limit = CLTICK_LIMIT(CITIES)};
    const cltick_top_k_desc top = {.count = CITIES,
                                   .device_count = group_count,
                                   .k = TOP,
                                   .input = sums,
                                   .output = top_sums,
                                   .values_input = groups,
                                   .values_output = top_cities};
    require(cltickEnqueueSort(cl.queue, &index, 0, NULL, NULL));
    require(cltickEnqueueSearch(cl.queue, &look_up, 0, NULL, NULL));
    require(cltickEnqueueCompact(cl.queue, &keep, 0, NULL, NULL));
    require(cltickEnqueueSort(cl.queue, &group, 0, NULL, NULL));
    require(cltickEnqueueReduceByKey(cl.queue, &add, 0, NULL, NULL));
    require(cltickEnqueueTopK(cl.queue, &top, 0, NULL, NULL));

    cl_uint *city = example_take(&cl, top_cities.buffer, TOP * sizeof *city);
    cl_uint *sum = example_take(&cl, top_sums.buffer, TOP * sizeof *sum);
    for (size_t k = 0; k < TOP; k++) {
        size_t best = 0;
        for (size_t other = 1; other < CITIES; other++)
            best = expected[other] > expected[best] ? other : best;
        printf("city %3u: %u\n", city[k], sum[k]);
        if (city[k] != best || sum[k] != expected[best])
            errx(1, "it should be city %zu, with %u", best, expected[best]);
        expected[best] = 0;
    }
    puts("all correct");

    free(city);
    free(sum);
    const cltick_array rest[] = {ids,  cities, buyers, amounts, matches,
                                 ends, joined, groups, sums,    group_count};
    for (size_t k = 0; k < sizeof rest / sizeof *rest; k++)
        require(clReleaseMemObject(rest[k].buffer));
    example_close(&cl);
    return 0;
}
