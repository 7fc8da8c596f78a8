#include "runtime/primitives/plans/columns.h"

struct column_names {
    const char *name, *field;
};

#define NAMES(side, n)                                                                             \
    {                                                                                              \
#side #n, "columns[" #n "]." #side                                                         \
    }
#define NAMES_OF_SIDE(side)                                                                        \
    {                                                                                              \
        NAMES(side, 0), NAMES(side, 1), NAMES(side, 2), NAMES(side, 3), NAMES(side, 4),            \
            NAMES(side, 5), NAMES(side, 6), NAMES(side, 7), NAMES(side, 8), NAMES(side, 9),        \
            NAMES(side, 10), NAMES(side, 11), NAMES(side, 12), NAMES(side, 13), NAMES(side, 14),   \
            NAMES(side, 15)                                                                        \
    }
static const struct column_names input_names[CLTICK_MAX_COLUMNS] = NAMES_OF_SIDE(input);
static const struct column_names output_names[CLTICK_MAX_COLUMNS] = NAMES_OF_SIDE(output);

struct columns columns_take(struct job *job, const cltick_column *given, size_t count,
                            struct column_rule rule)
{
    if (count > CLTICK_MAX_COLUMNS)
        job_fail(job, CL_INVALID_VALUE, "column_count: %zu is over the limit of %d", count,
                 CLTICK_MAX_COLUMNS);
    else if (!given != !count)
        job_fail(job, CL_INVALID_VALUE, "columns: is %sNULL, but column_count is %zu",
                 given ? "not " : "", count);
    struct columns columns;
    columns.given = given;
    for (size_t n = 0; given && n < count && !job->status; n++) {
        const struct view *input = job_array(job, &given[n].input,
                                             &(struct array_rule){.name = input_names[n].name,
                                                                  .field = input_names[n].field,
                                                                  .items = rule.input_items,
                                                                  .moved = true});
        columns.inputs[n] = input;
        columns.outputs[n] =
            job_array(job, &given[n].output,
                      &(struct array_rule){.name = output_names[n].name,
                                           .field = output_names[n].field,
                                           .items = rule.output_items,
                                           .written = true,
                                           .filled = rule.filled,
                                           .counted = rule.counted,
                                           .moved = true,
                                           .like = input,
                                           .must_match = true,
                                           .may_equal = rule.may_work_in_place ? input : NULL});
    }
    columns.count = job->status || !given ? 0 : count;
    job_define(job, "COLUMN_COUNT", columns.count);
    return columns;
}
