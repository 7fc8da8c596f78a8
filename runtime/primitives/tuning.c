#include "runtime/primitives/tuning.h"

#include "runtime/primitives/sizes.h"
#include "runtime/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUE = 1024 };

/* Written only by apply_setting, once. */
static struct {
    const char *name;
    struct shape shapes[PROFILE_COUNT];
} table[ALGORITHM_COUNT] = {
#define TUNING(name, ...) {#name, {__VA_ARGS__}},
#include "runtime/primitives/tuning_table.h"
#undef TUNING
};

static const struct {
    const char *name;
    size_t offset;
    size_t least;
} fields[] = {
    {"group", offsetof(struct shape, group), 1},
    {"rows", offsetof(struct shape, rows), 1},
    {"registers", offsetof(struct shape, registers), 0},
    {"per_unit", offsetof(struct shape, per_unit), 1},
    {"extra", offsetof(struct shape, extra), 0},
};

static const char separators[] = ", \t\r\n";

/* What follows `word` and `mark` at the start of `text`, or NULL. */
static const char *skip_word(const char *text, const char *word, char mark)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && text[length] == mark ? text + length + 1 : NULL;
}

/* Applies the ALGORITHM.FIELD=N at the start of `text`, and gives what follows it, or NULL. */
static const char *apply_change(const char *text)
{
    for (size_t a = 0; a < ALGORITHM_COUNT; a++) {
        const char *field = skip_word(text, table[a].name, '.');
        for (size_t f = 0; field && f < sizeof fields / sizeof *fields; f++) {
            const char *digits = skip_word(field, fields[f].name, '=');
            if (!digits)
                continue;
            char *end = NULL;
            size_t value = strtoul(digits, &end, 10);
            if (end == digits || value < fields[f].least || value > MAX_VALUE)
                return NULL;
            for (size_t p = 0; p < PROFILE_COUNT; p++)
                memcpy((char *)&table[a].shapes[p] + fields[f].offset, &value, sizeof value);
            return end;
        }
    }
    return NULL;
}

static void apply_setting(void)
{
    const char *text = settings_get()->tuning;
    while (text && *(text += strspn(text, separators))) {
        const char *rest = apply_change(text);
        if (!rest)
            settings_reject("CLTICK_TUNING", text,
                            "ALGORITHM.FIELD=N with a known algorithm and field, and N up to 1024");
        text = rest;
    }
}

struct shape tuning_shape(enum algorithm algorithm, enum profile profile)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, apply_setting);
    struct shape shape = table[algorithm].shapes[profile];
    shape.group = profile == PROFILE_CPU ? 1 : power_of_two_at_most(shape.group);
    return shape;
}
