#include "runtime/primitives/job/snippets.h"

#include "runtime/primitives/compile/tokens.h"
#include "runtime/primitives/hash.h"
#include "runtime/primitives/job/arrays.h"
#include "runtime/primitives/job/options.h"

#include <string.h>

enum { MAX_SNIPPET_BYTES = 1 << 20, MAX_NAME_BYTES = 255 };

const char *const snippet_fields[SNIPPET_COUNT] = {
    "preamble",  "build.options", "build.item_type",   "build.result_type",  "map",
    "statement", "predicate",     "custom_op.combine", "custom_op.identity", "less"};

const struct operand_names operand_names[CLTICK_MAX_OPERANDS] = {
#define OPERAND(k)                                                                                 \
    {                                                                                              \
        "operand" #k, "cltick_hidden" #k, "operands[" #k "]", "operands[" #k "].array",            \
            "operands[" #k "].array_limit"                                                         \
    }
    OPERAND(0), OPERAND(1), OPERAND(2), OPERAND(3), OPERAND(4), OPERAND(5), OPERAND(6), OPERAND(7),
#undef OPERAND
};

static void check_operand_name(struct job *job, const cltick_operand *operands, size_t k)
{
    const char *name = operands[k].name ? operands[k].name : "";
    const char *field = operand_names[k].field;
    size_t length = name_length(name);
    if (!length || length > MAX_NAME_BYTES || name[length] || (*name >= '0' && *name <= '9'))
        job_fail(job, CL_INVALID_VALUE, "%s.name: must be an OpenCL C identifier", field);
    else if (strcmp(name, "x") == 0 || strcmp(name, "i") == 0)
        job_fail(job, CL_INVALID_VALUE, "%s.name: x and i are the item and its index", field);
    else if (job->snippets.text[SNIPPET_LESS] && (strcmp(name, "a") == 0 || strcmp(name, "b") == 0))
        job_fail(job, CL_INVALID_VALUE, "%s.name: a and b are the items that are compared", field);
    else if (job->snippets.has_prefixes &&
             (strcmp(name, "before") == 0 || strcmp(name, "after") == 0))
        job_fail(job, CL_INVALID_VALUE, "%s.name: before and after are the statement's prefixes",
                 field);
    for (size_t earlier = 0; earlier < k && !job->status; earlier++)
        if (strcmp(name, operands[earlier].name) == 0)
            job_fail(job, CL_INVALID_VALUE, "%s.name: %s has it already", field,
                     operand_names[earlier].field);
}

cltick_type operand_type(const cltick_operand *operand)
{
    return !operand->value && operand->array.type ? operand->array.type : operand->type;
}

static void take_scalar(struct job *job, const cltick_operand *operand, size_t k)
{
    const char *field = operand_names[k].field;
    if (!type_in(operand->type, TYPES_NUMBER))
        job_fail(job, CL_INVALID_VALUE, "%s.type: must be %s", field, types_describe(TYPES_NUMBER));
    else if (operand->type == CLTICK_F64 && !job->device->has_fp64)
        job_fail(job, CL_INVALID_OPERATION,
                 "%s.type: CLTICK_F64 needs cl_khr_fp64, which the device lacks", field);
    else
        job_argument_bytes(job, operand_names[k].name, operand->value,
                           type_info[operand->type].bytes);
}

static void take_array(struct job *job, const cltick_operand *operand, size_t k, size_t items)
{
    const struct view *view = job_array(job, &operand->array,
                                        &(struct array_rule){.name = operand_names[k].name,
                                                             .field = operand_names[k].array_field,
                                                             .items = items,
                                                             .written = operand->written,
                                                             .read_back = operand->written,
                                                             .default_type = operand->type});
    if (view_present(view) && !view->packed)
        job_fail(job, CL_INVALID_VALUE, "%s.stride: an operand must be packed", view->field);
}

static void take_operand(struct job *job, const cltick_operand *operands, size_t k)
{
    const cltick_operand *operand = &operands[k];
    const char *field = operand_names[k].field;
    job_reserved(job, field, operand->reserved, sizeof operand->reserved);
    job_reserved(job, operand_names[k].array_field, operand->array.reserved,
                 sizeof operand->array.reserved);
    check_operand_name(job, operands, k);
    size_t items = job_limit(job, operand_names[k].limit_field, operand->array_limit, ITEMS_TO_END);
    bool has_memory = array_given(&operand->array);
    /* An array of no items needs no memory. */
    if (operand->value ? has_memory : !has_memory && (items || !operand_type(operand)))
        job_fail(job, CL_INVALID_VALUE, "%s: give either value or array", field);
    else if (operand->written && (operand->value || !job->snippets.text[SNIPPET_STATEMENT]))
        job_fail(job, CL_INVALID_VALUE, "%s.written: needs an array, and a statement to write it",
                 field);
    else if (operand->value)
        take_scalar(job, operand, k);
    else
        take_array(job, operand, k, items);
}

static void check_own_type(struct job *job, enum snippet snippet, struct item_type item)
{
    if (job->snippets.text[snippet] && !type_in(item.type, TYPES_INTEGER))
        job_fail(job, CL_INVALID_VALUE, "%s: needs an array of an integer type to hold its bytes",
                 snippet_fields[snippet]);
}

static void take_build(struct job *job, const cltick_build *build)
{
    job_reserved(job, "build", build->reserved, sizeof build->reserved);
    job->snippets.text[SNIPPET_OPTIONS] = build->options;
    job->snippets.text[SNIPPET_ITEM_TYPE] = build->item_type;
    job->snippets.text[SNIPPET_RESULT_TYPE] = build->result_type;
    check_own_type(job, SNIPPET_ITEM_TYPE, job->snippets.item);
    check_own_type(job, SNIPPET_RESULT_TYPE, job->snippets.result);
    if (build->options)
        options_check(job, build->options);
}

void job_snippets(struct job *job, const struct snippets *snippets)
{
    job->snippets = *snippets;
    if (snippets->build)
        take_build(job, snippets->build);
    snippets = &job->snippets;
    /* No workaround reaches the caller's own copies of structs, unless every loop stays rolled. */
    if (job->device->traits & DRIVER_LOSES_COPIED_WRITES &&
        (snippets->text[SNIPPET_ITEM_TYPE] || snippets->text[SNIPPET_RESULT_TYPE]))
        job->target = device_plain_target(job->device);
    for (size_t s = 0; s < SNIPPET_COUNT; s++)
        if (snippets->text[s] &&
            strnlen(snippets->text[s], MAX_SNIPPET_BYTES + 1) > MAX_SNIPPET_BYTES)
            job_fail(job, CL_INVALID_VALUE, "%s: is over the limit of 1 MiB", snippet_fields[s]);

    if (snippets->operand_count > CLTICK_MAX_OPERANDS)
        job_fail(job, CL_INVALID_VALUE, "operand_count: %zu is over the limit of %d",
                 snippets->operand_count, CLTICK_MAX_OPERANDS);
    else if (!snippets->operands != !snippets->operand_count)
        job_fail(job, CL_INVALID_VALUE, "operands: is %sNULL, but operand_count is %zu",
                 snippets->operands ? "not " : "", snippets->operand_count);
    for (size_t k = 0; k < snippets->operand_count && !job->status; k++)
        take_operand(job, snippets->operands, k);
}

static cl_ulong hash_text(const char *text, cl_ulong seed)
{
    return text ? XXH3_64bits_withSeed(text, strlen(text), seed) : seed + 1;
}

cl_ulong snippets_hash(const struct snippets *snippets)
{
    cl_ulong hash = 0;
    for (size_t s = 0; s < SNIPPET_COUNT; s++)
        hash = hash_text(snippets->text[s], hash);
    for (size_t k = 0; k < snippets->operand_count; k++)
        hash =
            hash_text(snippets->operands[k].name, hash + (cl_ulong)2 * snippets->operands[k].type +
                                                      (snippets->operands[k].written != CL_FALSE));
    return hash;
}
