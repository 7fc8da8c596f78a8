#include "runtime/primitives/device/tuning.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_VALUE = 4096 };

#define NAME(name) #name,
const char *const algorithm_names[ALGORITHM_COUNT] = {FOR_EACH_ALGORITHM(NAME)};

#define FIELD(name, least) {#name, offsetof(struct shape, name), least},
const struct shape_field shape_fields[] = {FOR_EACH_SHAPE_FIELD(FIELD){NULL, 0, 0}};

static const char separators[] = ", \t\r\n";

/* What follows `word` and `mark` at the start of `text`, or NULL. */
static const char *skip_word(const char *text, const char *word, char mark)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && text[length] == mark ? text + length + 1 : NULL;
}

/* Applies the ALGORITHM.FIELD=N at the start of `text`, and gives what follows it, or NULL. */
static const char *apply_change(struct tuning *tuning, const char *text)
{
    for (size_t a = 0; a < ALGORITHM_COUNT; a++) {
        const char *name = skip_word(text, algorithm_names[a], '.');
        for (const struct shape_field *field = shape_fields; name && field->name; field++) {
            const char *digits = skip_word(name, field->name, '=');
            if (!digits)
                continue;
            char *end = NULL;
            size_t value = strtoul(digits, &end, 10);
            if (end == digits || value < field->least || value > MAX_VALUE)
                return NULL;
            *shape_value(&tuning->shapes[a], field->offset) = (unsigned short)value;
            return end;
        }
    }
    return NULL;
}

const char *tuning_apply(struct tuning *tuning, const char *text)
{
    while (*(text += strspn(text, separators))) {
        const char *rest = apply_change(tuning, text);
        if (!rest)
            return text;
        text = rest;
    }
    return NULL;
}
