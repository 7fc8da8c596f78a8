#include "bench/workload.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char workload_syntax[] =
    "A case is a primitive and its settings, as in compact,u8,mask=bit,kept=0.1\n"
    "  primitives   scan reduce compact mask partition unique run-length reduce-by-key\n"
    "               scan-by-key segmented-reduce sort gather scatter histogram transform\n"
    "               reduce-rows scan-rows search merge find\n"
    "  items        u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64, to=TYPE, width=N,\n"
    "               stride=ITEMS, offset=ITEMS, n=SIZE, filled=SHARE (a device count)\n"
    "  data         data=random|sorted|reversed|constant|few|skewed|runs|nearly-sorted|\n"
    "               normal|zipf|morton|tile-depth, bits=N\n"
    "  segments     run=LENGTH (the mean), power-law, uneven (one has half of the items)\n"
    "  rows         inner=N: an axis of length `run`, with N items behind it; else offsets\n"
    "  operators    op=sum|min|max|xor|argmin|custom, exclusive, in-place\n"
    "  selection    kept=SHARE, mask=bit|u8|u32, indices, joined (one partitioned array)\n"
    "  sort         values=u32|u64, value-width=N, indices, descending, in-place\n"
    "               rows=LENGTH, offsets, uneven (lengths halve from LENGTH), less, top=K\n"
    "  histogram    bins=N\n"
    "  calling      call=linked|lookup|host, out-of-order, start=cold|cached (a first call)\n";

/* Each list is in the order of its enumeration. */
static const char primitives[] = "scan reduce compact mask partition unique run-length "
                                 "reduce-by-key scan-by-key segmented-reduce sort gather scatter "
                                 "histogram transform reduce-rows scan-rows search merge find";
static const char types[] = "none u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64 bit";
static const char patterns[] = "random sorted reversed constant few skewed runs wandering "
                               "nearly-sorted normal zipf morton tile-depth";
static const char operations[] = "sum min max xor argmin custom";

static int position_in(const char *list, const char *word)
{
    for (int position = 0; *list; position++) {
        size_t length = strcspn(list, " ");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return position;
        list += length + (list[length] == ' ');
    }
    return -1;
}

static unsigned choose(const char *list, const char *word)
{
    int position = position_in(list, word);
    if (position < 0)
        errx(2, "'%s' is not one of: %s", word, list);
    return (unsigned)position;
}

static double parse_number(const char *text, double least, double most)
{
    char *end = NULL;
    double number = strtod(text, &end);
    if (end != text && *end == '^' && end[1])
        number = pow(number, strtod(end + 1, &end));
    if (end == text || *end || !(number >= least && number <= most))
        errx(2, "'%s' is not a number from %g to %g", text, least, most);
    return number;
}

size_t workload_parse_size(const char *text)
{
    return (size_t)parse_number(text, 1, 0x1p31 - 1);
}

static bool apply_word(struct workload *w, const char *word)
{
    bool *flags[] = {&w->exclusive, &w->descending, &w->in_place,     &w->to_indices,
                     &w->joined,    &w->uneven,     &w->out_of_order, &w->by_offsets,
                     &w->by_less,   &w->power_law};
    int flag = position_in(
        "exclusive descending in-place indices joined uneven out-of-order offsets less power-law",
        word);
    int type = position_in(types, word);
    if (flag >= 0)
        *flags[flag] = true;
    else if (type > 0 && type != CLTICK_BIT)
        w->type = (cltick_type)type;
    else
        return false;
    return true;
}

static bool apply_setting(struct workload *w, const char *key, const char *value)
{
    size_t *sizes[] = {&w->size,     &w->width, &w->stride, &w->offset,     &w->value_width,
                       &w->key_bits, &w->run,   &w->bins,   &w->row_length, &w->top_k};
    cltick_type *kinds[] = {&w->output_type, &w->mask_type, &w->value_type};
    int size = position_in("n width stride offset value-width bits run bins rows top", key);
    int kind = position_in("to mask values", key);
    if (strcmp(key, "offset") == 0 && strcmp(value, "0") == 0)
        w->offset = 0;
    else if (size >= 0)
        *sizes[size] = workload_parse_size(value);
    else if (kind >= 0)
        *kinds[kind] = choose(types, value);
    else if (strcmp(key, "inner") == 0)
        w->inner = workload_parse_size(value);
    else if (strcmp(key, "kept") == 0)
        w->kept = parse_number(value, 0, 1);
    else if (strcmp(key, "filled") == 0)
        w->filled = parse_number(value, 1e-9, 1);
    else if (strcmp(key, "data") == 0)
        w->pattern = choose(patterns, value);
    else if (strcmp(key, "op") == 0)
        w->op = choose(operations, value);
    else if (strcmp(key, "call") == 0)
        w->interface = choose("linked lookup host", value);
    else if (strcmp(key, "start") == 0)
        w->start = choose("running cold cached", value);
    else
        return false;
    return true;
}

bool workload_folds(const struct workload *workload)
{
    enum primitive p = workload->primitive;
    return p == SCAN || p == REDUCE || p == SCAN_BY_KEY || p == REDUCE_BY_KEY ||
           p == SEGMENTED_REDUCE || p == REDUCE_ROWS || p == SCAN_ROWS;
}

static const char *sort_objection(const struct workload *w)
{
    if (w->primitive != SORT || !!w->row_length + !!w->top_k + w->by_less != 1 ||
        (w->by_offsets && !w->row_length))
        return "a sort takes one of rows (with or without offsets), less and top";
    if (w->to_indices || w->filled > 0 || w->descending ||
        ((w->by_offsets || w->top_k) && (w->value_type || w->in_place)))
        return "such a sort cannot be checked with these settings";
    if (w->uneven && w->row_length & (w->row_length - 1))
        return "uneven rows halve from a power of two";
    if (w->top_k && (w->type < CLTICK_U32 || w->type > CLTICK_I64))
        return "top-k takes shuffled indices, as integers of 32 or 64 bits";
    return NULL;
}

/* Refuses what the reference could not check, or the primitive does not have. */
static const char *objection(const struct workload *w)
{
    enum primitive p = w->primitive;
    bool is_float = w->type >= CLTICK_F16, sums = w->op == OP_SUM || w->op == OP_CUSTOM;
    bool scans = p == SCAN || p == SCAN_BY_KEY || p == SCAN_ROWS;
    bool folds = workload_folds(w);
    if (!sums && (!folds || w->exclusive || p == SEGMENTED_REDUCE || p == REDUCE_ROWS))
        return "it takes no operator but a sum";
    if (!sums && w->op != OP_XOR && w->output_type != w->type)
        return "extremes are found in the items' own type";
    if (w->value_type && w->value_type != CLTICK_U32 && w->value_type != CLTICK_U64)
        return "values are u32 or u64";
    size_t type_range = w->type <= CLTICK_I8 ? 1 << 8 : 1 << 16;
    if (p == HISTOGRAM && w->type <= CLTICK_I16 && w->bins > type_range)
        return "it has more bins than the type has values";
    if (w->op == OP_ARGMIN && (p != REDUCE || w->width > 1))
        return "argmin is a reduction of width 1";
    if (is_float && folds && (w->op == OP_XOR || (sums && (w->pattern != RANDOM || w->key_bits))))
        return "floats have no xor, and only their sums of random data are exact";
    if (w->width > 1 && (w->to_indices ||
                         !(folds || p == COMPACT || p == PARTITION || p == GATHER || p == SCATTER)))
        return "it takes items of width 1";
    if ((w->inner && p != REDUCE_ROWS && p != SCAN_ROWS) || (p >= REDUCE_ROWS && w->filled > 0))
        return "a setting belongs to another primitive";
    if ((p == MERGE && w->pattern != WANDERING) || (p == FIND && w->pattern != REVERSED))
        return "it takes no data but its own";
    if (w->pattern == TILE_DEPTH && (p != SORT || w->type != CLTICK_U64 || w->key_bits))
        return "tiles and depths are the u64 keys of a sort";
    bool has_offsets = p == SEGMENTED_REDUCE || p == REDUCE_ROWS || p == SCAN_ROWS || w->by_offsets;
    if (w->power_law && (!has_offsets || w->inner || w->uneven))
        return "a power law is for segments between offsets, in place of uneven";
    if (w->in_place && (!(scans || p == SORT) || w->output_type != w->type || w->stride > 1))
        return "it does not work in place";
    if ((workload_is_special_sort(w) || w->by_offsets) && sort_objection(w))
        return sort_objection(w);
    if ((w->exclusive && !scans) || (w->joined && p != PARTITION) ||
        ((w->descending || w->value_type) && p != SORT) ||
        (w->to_indices && p != SORT && p != COMPACT) ||
        (w->uneven && !w->by_offsets && p != SEGMENTED_REDUCE) ||
        (w->mask_type && p != COMPACT && p != PARTITION))
        return "a setting belongs to another primitive";
    return NULL;
}

static cltick_type default_output_type(const struct workload *w)
{
    if (w->primitive == MASK)
        return CLTICK_BIT;
    if (w->primitive == SEARCH || w->primitive == FIND)
        return CLTICK_U32;
    if (w->primitive == HISTOGRAM || (w->primitive == COMPACT && w->to_indices))
        return CLTICK_U32;
    /* Sums of halves would be rounded, and so not exact. */
    bool widens = w->type == CLTICK_F16 && (w->primitive == SCAN || w->primitive == REDUCE);
    return widens ? CLTICK_F32 : w->type;
}

struct workload workload_parse(const char *name)
{
    char *copy = strdup(name), *rest = copy;
    if (!copy)
        err(1, "%s", name);
    struct workload w = {.name = name,
                         .primitive = choose(primitives, strsep(&rest, ",")),
                         .type = CLTICK_U32,
                         .width = 1,
                         .stride = 1,
                         .value_width = 1,
                         .run = 8,
                         .bins = 256,
                         .kept = 0.5};
    if (w.primitive == UNIQUE || w.primitive == RUN_LENGTH)
        w.pattern = RUNS;
    if (w.primitive == MERGE || w.primitive == FIND)
        w.pattern = w.primitive == MERGE ? WANDERING : REVERSED;
    while (rest) {
        char *value = strsep(&rest, ","), *key = strsep(&value, "=");
        if (!(value ? apply_setting(&w, key, value) : apply_word(&w, key)))
            errx(2, "%s: unknown setting '%s'; --help lists them", name, key);
    }
    free(copy);
    if (!w.output_type)
        w.output_type = default_output_type(&w);
    if (objection(&w))
        errx(2, "%s: %s", name, objection(&w));
    return w;
}
