#include "runtime/primitives/compile/snippet_text.h"

#include "runtime/primitives/compile/build_log.h"

#include <string.h>

static const char operands_field[] = "operands";

static bool is_vector(struct item_type item)
{
    size_t width = item.width;
    return width == 2 || width == 3 || width == 4 || width == 8 || width == 16;
}

static void write_typedef(FILE *source, struct item_type item, const char *name)
{
    const char *component = type_info[item.type].component;
    if (item.width == 1)
        (void)fprintf(source, "typedef %s %s;\n", component, name);
    else if (is_vector(item))
        (void)fprintf(source, "typedef %s%zu %s;\n", component, item.width, name);
    else
        (void)fprintf(source, "typedef struct { %s s[%zu]; } %s;\n", component, item.width, name);
}

/* A snippet's function names its types by cltick's own words, which no macro of a preamble touches.
 */
struct signature {
    const char *result, *name;
    size_t count;
    struct parameter {
        const char *type, *name;
    } parameters[2 + CLTICK_MAX_OPERANDS];
};

static struct signature signature_of(const struct snippets *snippets, enum snippet snippet)
{
    if (snippet == SNIPPET_IDENTITY)
        return (struct signature){.result = "result", .name = "identity"};
    if (snippet == SNIPPET_COMBINE)
        return (struct signature){"result", "combine", 2, {{"result", "a"}, {"result", "b"}}};
    struct signature signature = {.result = snippet == SNIPPET_MAP ? "result" : "bool",
                                  .name = snippet_fields[snippet]};
    if (snippets->item.type)
        signature.parameters[signature.count++] = (struct parameter){"item", "x"};
    signature.parameters[signature.count++] = (struct parameter){"index", "i"};
    for (size_t k = 0; k < snippets->operand_count; k++)
        signature.parameters[signature.count++] =
            (struct parameter){operand_names[k].name, snippets->operands[k].name};
    return signature;
}

static void write_head(FILE *source, const struct signature *signature, bool with_names)
{
    (void)fprintf(source, "cltick_%s cltick_%s(%s", signature->result, signature->name,
                  signature->count ? "" : "void");
    for (size_t p = 0; p < signature->count; p++)
        (void)fprintf(source, "%scltick_%s %s", p ? ", " : "", signature->parameters[p].type,
                      with_names ? signature->parameters[p].name : "");
    (void)fputs(")", source);
}

/* The text stands on lines of its own, so that a trailing comment ends there and the compiler's
 * positions are the caller's. */
static void write_text(FILE *source, const struct snippets *snippets, enum snippet snippet)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *text = snippets->text[snippet];
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    (void)fprintf(source, "\n#line 1 \"%s\"\n%s\n\n", snippet_fields[snippet], text);
}

/* Within the function, its parameters take the place of macros that have their names. */
static void write_function(FILE *source, const struct snippets *snippets, enum snippet snippet)
{
    struct signature signature = signature_of(snippets, snippet);
    const struct parameter *end = signature.parameters + signature.count;
    (void)fprintf(source, "#line 1 \"%s\"\n", operands_field);
    for (const struct parameter *parameter = signature.parameters; parameter < end; parameter++)
        (void)fprintf(source, "#pragma push_macro(\"%s\")\n#undef %s\n", parameter->name,
                      parameter->name);
    write_head(source, &signature, true);
    (void)fprintf(source, "\n#line 1 \"%s\"\n{ return ", snippet_fields[snippet]);
    /* OpenCL C converts scalars by itself, but not vectors. */
    if (snippet == SNIPPET_MAP && is_vector(snippets->result))
        (void)fprintf(source, "convert_%s%zu", type_info[snippets->result.type].component,
                      snippets->result.width);
    (void)fputs("((", source);
    write_text(source, snippets, snippet);
    (void)fputs(")); }\n", source);
    for (const struct parameter *parameter = signature.parameters; parameter < end; parameter++)
        (void)fprintf(source, "#pragma pop_macro(\"%s\")\n", parameter->name);
}

static void write_operand_arguments(FILE *source, const struct snippets *snippets)
{
    (void)fputs("#define OPERANDS(c)", source);
    for (size_t k = 0; k < snippets->operand_count; k++) {
        const cltick_operand *operand = &snippets->operands[k];
        if (operand->value)
            (void)fprintf(source, " , DECODE(%u, (c)->arg.operand%zu[0])", operand->type, k);
        else
            (void)fprintf(source, " , (global const %s *)operand%zu_address(c, 0)",
                          type_info[operand_type(operand)].stored, k);
    }
    (void)fputs("\n", source);
}

bool snippets_any(const struct snippets *snippets)
{
    for (size_t s = 0; s < SNIPPET_COUNT; s++)
        if (snippets->text[s])
            return true;
    return false;
}

void snippets_declare(const struct snippets *snippets, FILE *source)
{
    (void)fputs("#line 1 \"definitions\"\ntypedef bool cltick_bool;\ntypedef ulong cltick_index;\n",
                source);
    if (snippets->item.type)
        write_typedef(source, snippets->item, "cltick_item");
    if (snippets->result.type) {
        write_typedef(source, snippets->result, "result_t");
        (void)fputs("typedef result_t cltick_result;\n", source);
    }
    for (size_t k = 0; k < snippets->operand_count; k++) {
        const struct type_info *type = &type_info[operand_type(&snippets->operands[k])];
        if (snippets->operands[k].value)
            (void)fprintf(source, "typedef %s cltick_%s;\n", type->component,
                          operand_names[k].name);
        else
            (void)fprintf(source, "typedef global const %s *cltick_%s;\n", type->stored,
                          operand_names[k].name);
    }
    for (enum snippet snippet = SNIPPET_MAP; snippet < SNIPPET_COUNT; snippet++) {
        if (!snippets->text[snippet])
            continue;
        struct signature signature = signature_of(snippets, snippet);
        (void)fputs("static inline __attribute__((always_inline)) ", source);
        write_head(source, &signature, false);
        (void)fputs(";\n", source);
    }
}

void snippets_write_macros(const struct snippets *snippets, FILE *source)
{
    if (!snippets_any(snippets))
        return;
    write_operand_arguments(source, snippets);
    (void)fprintf(source, "#define HAS_MAP %d\n#define HAS_PREDICATE %d\n",
                  !!snippets->text[SNIPPET_MAP], !!snippets->text[SNIPPET_PREDICATE]);
}

void snippets_define(const struct snippets *snippets, FILE *source)
{
    if (snippets->text[SNIPPET_PREAMBLE]) {
        write_text(source, snippets, SNIPPET_PREAMBLE);
        /* A brace or semicolon that the preamble lacks is missed here, under its own name. */
        (void)fputs(
            "cltick_bool cltick_preamble_ends(cltick_bool cltick_yes) { return cltick_yes; }\n",
            source);
    }
    for (enum snippet snippet = SNIPPET_MAP; snippet < SNIPPET_COUNT; snippet++)
        if (snippets->text[snippet])
            write_function(source, snippets, snippet);
}

const char *snippets_blame(const struct snippets *snippets, const char *source, const char *log)
{
    struct error_place place = build_log_first_error(source, log);
    if (token_is(place.file, operands_field))
        return operands_field;
    for (size_t s = 0; s < SNIPPET_COUNT; s++)
        if (token_is(place.file, snippet_fields[s]))
            return snippet_fields[s];
    /* A header, the linker or a log of another form: the preamble, if any, is the likeliest. */
    for (size_t s = 0; s < SNIPPET_COUNT && !place.is_certain; s++)
        if (snippets->text[s])
            return snippet_fields[s];
    return NULL;
}
