#include "runtime/primitives/device/tuning.h"

#include "runtime/settings.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUE = 4096 };

#define NAME(name) #name,
static const char *const algorithm_names[] = {FOR_EACH_ALGORITHM(NAME)};

#define FIELD(name, least) {#name, offsetof(struct shape, name), least},
static const struct {
    const char *name;
    size_t offset, least;
} fields[] = {FOR_EACH_SHAPE_FIELD(FIELD)};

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
        const char *field = skip_word(text, algorithm_names[a], '.');
        for (size_t f = 0; field && f < sizeof fields / sizeof *fields; f++) {
            const char *digits = skip_word(field, fields[f].name, '=');
            if (!digits)
                continue;
            char *end = NULL;
            size_t value = strtoul(digits, &end, 10);
            if (end == digits || value < fields[f].least || value > MAX_VALUE)
                return NULL;
            *(unsigned short *)((char *)&tuning->shapes[a] + fields[f].offset) =
                (unsigned short)value;
            return end;
        }
    }
    return NULL;
}

void tuning_apply_setting(struct tuning *tuning)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    const char *text = settings_get()->tuning;
    while (text && *(text += strspn(text, separators))) {
        const char *rest = apply_change(tuning, text);
        if (!rest && !atomic_flag_test_and_set(&reported))
            settings_reject("CLTICK_TUNING", text,
                            "ALGORITHM.FIELD=N with a known algorithm and field, and N up to 4096");
        text = rest;
    }
}
