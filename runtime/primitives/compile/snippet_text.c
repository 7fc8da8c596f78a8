#include "runtime/primitives/compile/snippet_text.h"

#include "runtime/primitives/compile/build_log.h"
#include "runtime/primitives/compile/names.h"
#include "runtime/primitives/job/options.h"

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
    } parameters[4 + CLTICK_MAX_OPERANDS];
};

static void add_operands(struct signature *signature, const struct snippets *snippets, bool written)
{
    for (size_t k = 0; k < snippets->operand_count; k++)
        if (!snippets->operands[k].written != written)
            signature->parameters[signature->count++] =
                (struct parameter){operand_names[k].name, snippets->operands[k].name};
}

static bool is_called(const char *name, const char *text)
{
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        if ((at == text || !name_length(at - 1)) && after[strspn(after, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

/* An operand that is meant for a map may be named `a`, or `max` beside the operator "max(a, b)".
 * The operator gets such a one under a name that it cannot mean. */
static struct signature operator_signature(const struct snippets *snippets, enum snippet snippet)
{
    struct signature signature = {"result", "combine", 2, {{"result", "a"}, {"result", "b"}}};
    /* The identity has an unused first parameter, since operands are passed behind a comma. */
    if (snippet == SNIPPET_IDENTITY)
        signature = (struct signature){"result", "identity", 1, {{"bool", "cltick_first"}}};
    for (size_t k = 0; k < snippets->operand_count; k++) {
        const char *name = snippets->operands[k].name;
        if (strcmp(name, "a") == 0 || strcmp(name, "b") == 0 ||
            is_called(name, snippets->text[snippet]))
            name = operand_names[k].hidden_name;
        if (!snippets->operands[k].written)
            signature.parameters[signature.count++] =
                (struct parameter){operand_names[k].name, name};
    }
    return signature;
}

static struct signature signature_of(const struct snippets *snippets, enum snippet snippet)
{
    if (snippet == SNIPPET_COMBINE || snippet == SNIPPET_IDENTITY)
        return operator_signature(snippets, snippet);
    struct signature signature = {.result = snippet == SNIPPET_MAP ? "result" : "bool",
                                  .name = snippet_fields[snippet]};
    if (snippet == SNIPPET_LESS) {
        signature.parameters[signature.count++] = (struct parameter){"item", "a"};
        signature.parameters[signature.count++] = (struct parameter){"item", "b"};
    } else {
        if (snippets->item.type)
            signature.parameters[signature.count++] = (struct parameter){"item", "x"};
        signature.parameters[signature.count++] = (struct parameter){"index", "i"};
    }
    add_operands(&signature, snippets, false);
    if (snippet != SNIPPET_STATEMENT)
        return signature;
    signature.result = "void";
    add_operands(&signature, snippets, true);
    if (snippets->has_prefixes) {
        signature.parameters[signature.count++] = (struct parameter){"result", "before"};
        signature.parameters[signature.count++] = (struct parameter){"result", "after"};
    }
    return signature;
}

/* Whether the caller has a type of their own for this one. The kernels still pass its bytes as
 * integers, and the snippet's function turns them through the union cltick_either_<type>. */
static bool is_own_type(const struct snippets *snippets, const char *type)
{
    return (snippets->text[SNIPPET_ITEM_TYPE] && strcmp(type, "item") == 0) ||
           (snippets->text[SNIPPET_RESULT_TYPE] && strcmp(type, "result") == 0);
}

static void write_head(FILE *source, const struct snippets *snippets,
                       const struct signature *signature, bool with_names)
{
    (void)fprintf(source, "cltick_%s cltick_%s(", signature->result, signature->name);
    for (size_t p = 0; p < signature->count; p++)
        (void)fprintf(
            source, "%scltick_%s %s%s", p ? ", " : "", signature->parameters[p].type,
            with_names && is_own_type(snippets, signature->parameters[p].type) ? "cltick_raw_" : "",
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

static void write_own_type(FILE *source, const struct snippets *snippets, enum snippet snippet,
                           const char *type, struct item_type item)
{
    if (!snippets->text[snippet])
        return;
    (void)fputs("typedef", source);
    write_text(source, snippets, snippet);
    (void)fprintf(source,
                  "cltick_callers_%s;\n"
                  "typedef union { cltick_%s cltick_raw; cltick_callers_%s cltick_callers; } "
                  "cltick_either_%s;\n"
                  "typedef char cltick_the_%s_type_must_have_the_size_of_an_item"
                  "[sizeof(cltick_callers_%s) == %zu ? 1 : -1];\n",
                  type, type, type, type, type, type, type_info[item.type].bytes * item.width);
}

static void write_body(FILE *source, const struct snippets *snippets, enum snippet snippet,
                       bool gives_own_type)
{
    const char *opening = "((", *closing = "));";
    if (snippet == SNIPPET_STATEMENT) {
        opening = "{";
        closing = "; }";
    } else if (gives_own_type) {
        opening = "cltick_either_result cltick_both = {0}; cltick_both.cltick_callers = (";
        closing = "); return cltick_both.cltick_raw;";
    } else {
        (void)fputs("return ", source);
        /* OpenCL C converts scalars by itself, but not vectors. */
        if (snippet == SNIPPET_MAP && is_vector(snippets->result))
            (void)fprintf(source, "convert_%s%zu", type_info[snippets->result.type].component,
                          snippets->result.width);
    }
    (void)fputs(opening, source);
    write_text(source, snippets, snippet);
    (void)fputs(closing, source);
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
    write_head(source, snippets, &signature, true);
    (void)fprintf(source, "\n#line 1 \"%s\"\n{ ", snippet_fields[snippet]);
    for (const struct parameter *parameter = signature.parameters; parameter < end; parameter++)
        if (is_own_type(snippets, parameter->type))
            (void)fprintf(
                source, "cltick_callers_%s %s = (cltick_either_%s){cltick_raw_%s}.cltick_callers; ",
                parameter->type, parameter->name, parameter->type, parameter->name);
    write_body(source, snippets, snippet, is_own_type(snippets, signature.result));
    (void)fputs(" }\n", source);
    for (const struct parameter *parameter = signature.parameters; parameter < end; parameter++)
        (void)fprintf(source, "#pragma pop_macro(\"%s\")\n", parameter->name);
}

static void write_operand_arguments(FILE *source, const struct snippets *snippets, bool written)
{
    (void)fprintf(source, "#define %sOPERANDS(c)", written ? "WRITTEN_" : "");
    for (size_t k = 0; k < snippets->operand_count; k++) {
        const cltick_operand *operand = &snippets->operands[k];
        if (!operand->written == written)
            continue;
        if (operand->value)
            (void)fprintf(source, " , DECODE(%u, (c)->arg.operand%zu[0])", operand->type, k);
        else
            (void)fprintf(source, " , (global %s *)operand%zu_address(c, 0)",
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
    (void)fputs("#line 1 \"definitions\"\ntypedef bool cltick_bool;\ntypedef ulong cltick_index;\n"
                "typedef void cltick_void;\n",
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
            (void)fprintf(source, "typedef global %s%s *cltick_%s;\n",
                          snippets->operands[k].written ? "" : "const ", type->stored,
                          operand_names[k].name);
    }
    for (enum snippet snippet = SNIPPET_MAP; snippet < SNIPPET_COUNT; snippet++) {
        if (!snippets->text[snippet])
            continue;
        struct signature signature = signature_of(snippets, snippet);
        (void)fputs("static inline __attribute__((always_inline)) ", source);
        write_head(source, snippets, &signature, false);
        (void)fputs(";\n", source);
    }
}

void snippets_write_macros(const struct snippets *snippets, FILE *source)
{
    if (!snippets_any(snippets))
        return;
    write_operand_arguments(source, snippets, false);
    write_operand_arguments(source, snippets, true);
    if (snippets->text[SNIPPET_STATEMENT])
        (void)fputs("#define HAS_STATEMENT\n", source);
    (void)fprintf(source, "#define HAS_MAP %d\n#define HAS_PREDICATE %d\n",
                  !!snippets->text[SNIPPET_MAP], !!snippets->text[SNIPPET_PREDICATE]);
}

void snippets_define(const struct snippets *snippets, FILE *source)
{
    (void)fprintf(source, "\n#line 1 \"%s\"\n", snippet_fields[SNIPPET_OPTIONS]);
    options_write_macros(snippets->text[SNIPPET_OPTIONS], source);
    if (snippets->text[SNIPPET_PREAMBLE]) {
        write_text(source, snippets, SNIPPET_PREAMBLE);
        /* A brace or semicolon that the preamble lacks is missed here, under its own name. */
        (void)fputs(
            "cltick_bool cltick_preamble_ends(cltick_bool cltick_yes) { return cltick_yes; }\n",
            source);
    }
    write_own_type(source, snippets, SNIPPET_ITEM_TYPE, "item", snippets->item);
    write_own_type(source, snippets, SNIPPET_RESULT_TYPE, "result", snippets->result);
    if (snippets->text[SNIPPET_RESULT_TYPE])
        (void)fputs("#define result_t cltick_callers_result\n", source);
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
