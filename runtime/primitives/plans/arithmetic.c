#include "runtime/primitives/plans/arithmetic.h"

#include <string.h>

/* Results live in registers and local memory. This holds a 4x4 matrix of doubles twice over. */
enum { MAX_RESULT_BYTES = 256, MAX_RESULT_WIDTH = 64 };

enum { OP_CUSTOM = CLTICK_XOR + 1 };

const struct view *arithmetic_input(struct job *job, const cltick_array *array, const char *map,
                                    size_t items)
{
    return job_array(
        job, array,
        &(struct array_rule){.name = "input", .items = items, .optional = map, .types = TYPES_ANY});
}

const struct view *arithmetic_output(struct job *job, const cltick_array *array,
                                     const struct view *input, struct array_rule rule)
{
    rule.name = "output";
    rule.written = true;
    rule.like = input;
    rule.max_width = MAX_RESULT_WIDTH;
    return job_array(job, array, &rule);
}

static void check_operator(struct job *job, const struct arithmetic *arithmetic,
                           const struct view *result)
{
    const cltick_custom_op *custom = arithmetic->custom_op;
    job_reserved(job, "custom_op", custom->reserved, sizeof custom->reserved);
    if (arithmetic->op > CLTICK_XOR)
        job_fail(job, CL_INVALID_VALUE, "op: %u is not an operator", arithmetic->op);
    else if (!custom->combine != !custom->identity)
        job_fail(job, CL_INVALID_VALUE, "custom_op.%s: is NULL, but an operator needs both halves",
                 custom->combine ? "identity" : "combine");
    else if (custom->combine && arithmetic->op != CLTICK_SUM)
        job_fail(job, CL_INVALID_VALUE, "op: must be left zero when custom_op is given");
    else if (arithmetic->op >= CLTICK_AND && type_in(result->type, TYPES_FLOAT))
        job_fail(job, CL_INVALID_VALUE, "op: AND, OR and XOR need an integer type, but %s is %s",
                 result->field, type_info[result->type].name);
}

void arithmetic_check_conversion(struct job *job, const struct view *input,
                                 const struct view *result)
{
    bool from_float = type_in(input->type, TYPES_FLOAT);
    bool to_float = type_in(result->type, TYPES_FLOAT);
    bool shorter = type_info[result->type].bytes < type_info[input->type].bytes;
    if (input->width != result->width)
        job_fail(job, CL_INVALID_VALUE, "%s.width: must be %zu, as that of input is, without a map",
                 result->field, input->width);
    else if (from_float == to_float ? shorter : from_float)
        job_fail(job, CL_INVALID_VALUE, "%s.type: %s is narrower than the %s of %s%s",
                 result->field, type_info[result->type].name, type_info[input->type].name,
                 input->field, strcmp(input->field, "input") == 0 ? "; use a map" : "");
}

struct value_sizes arithmetic_plan(struct job *job, const struct arithmetic *arithmetic,
                                   const struct view *input, const struct view *result)
{
    if (job->status)
        return (struct value_sizes){0};
    const cltick_custom_op *custom = arithmetic->custom_op;
    check_operator(job, arithmetic, result);
    if (!arithmetic->map && !arithmetic->counts_picks && view_present(input))
        arithmetic_check_conversion(job, input, result);
    size_t value_bytes = size_max(type_info[result->type].bytes, 4) * result->width;
    if (value_bytes > MAX_RESULT_BYTES)
        job_fail(job, CL_INVALID_VALUE, "%s.width: %zu is over the limit of %d for this type",
                 result->field, result->width, MAX_RESULT_BYTES / 8);

    job_snippets(job, &(struct snippets){.text = {[SNIPPET_PREAMBLE] = arithmetic->preamble,
                                                  [SNIPPET_MAP] = arithmetic->map,
                                                  [SNIPPET_PREDICATE] = arithmetic->predicate,
                                                  [SNIPPET_STATEMENT] = arithmetic->statement,
                                                  [SNIPPET_COMBINE] = custom->combine,
                                                  [SNIPPET_IDENTITY] = custom->identity},
                                         .operands = arithmetic->operands,
                                         .operand_count = arithmetic->operand_count,
                                         .item = {input->type, input->width},
                                         .result = {result->type, result->width},
                                         .build = arithmetic->build,
                                         .has_prefixes = arithmetic->has_prefixes});
    job_define(job, "OP", custom->combine ? OP_CUSTOM : arithmetic->op);
    job_define(job, "RESULT_TYPE", result->type);
    job_define(job, "RESULT_WIDTH", result->width);

    bool widens = !custom->combine && arithmetic->op == CLTICK_SUM &&
                  (result->type == CLTICK_F16 || result->type == CLTICK_F32);
    return (struct value_sizes){value_bytes, widens ? 2 * value_bytes : value_bytes};
}

struct value_sizes arithmetic_plan_reduction(struct job *job, const struct arithmetic *arithmetic,
                                             const struct view *input, const struct view *output,
                                             const cltick_array *declared, const struct view *index)
{
    /* A value and its 64-bit index. */
    enum { EXTREME_BYTES = 16 };
    if (!view_present(index))
        return arithmetic_plan(job, arithmetic, input, output);
    const struct view mapped = {
        .field = "output", .type = declared->type, .width = size_max(declared->width, 1)};
    const struct view *result = view_present(output)                ? output
                                : arithmetic->map && declared->type ? &mapped
                                                                    : input;
    if (arithmetic->op != CLTICK_MIN && arithmetic->op != CLTICK_MAX)
        job_fail(job, CL_INVALID_VALUE, "%s: needs op to be CLTICK_MIN or CLTICK_MAX",
                 index->field);
    else if (!type_in(result->type, TYPES_NUMBER))
        job_fail(job, CL_INVALID_MEM_OBJECT, "output: is needed to give the arithmetic a type");
    else if (result->width != 1)
        job_fail(job, CL_INVALID_VALUE, "%s: needs a width of 1, but that of %s is %zu",
                 index->field, result->field, result->width);
    arithmetic_plan(job, arithmetic, input, result);
    return (struct value_sizes){EXTREME_BYTES, EXTREME_BYTES};
}
