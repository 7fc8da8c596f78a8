#include "runtime/primitives/job/options.h"

#include <string.h>

static const char spaces[] = " \t\r\n";

struct option {
    /* I or D; 0 for anything else, which `text` then has whole. */
    char letter;
    const char *text;
    int length;
};

/* Reads one option, in which double quotes may enclose spaces. False at the end. */
static bool option_next(const char **rest, struct option *option)
{
    const char *at = *rest + strspn(*rest, spaces);
    if (!*at)
        return false;
    *option = (struct option){.text = at};
    if (at[0] == '-' && (at[1] == 'I' || at[1] == 'D')) {
        option->letter = at[1];
        option->text = at + 2 + strspn(at + 2, spaces);
    }
    bool quoted = false;
    for (*rest = option->text; **rest && (quoted || !strchr(spaces, **rest)); ++*rest)
        quoted ^= **rest == '"';
    if (quoted || *rest == option->text)
        *option = (struct option){.text = at};
    option->length = (int)(*rest - option->text);
    return true;
}

void options_check(struct job *job, const char *options)
{
    if (strnlen(options, OPTIONS_MAX_BYTES + 1) > OPTIONS_MAX_BYTES)
        job_fail(job, CL_INVALID_VALUE, "build.options: is over the limit of %d bytes",
                 OPTIONS_MAX_BYTES);
    for (struct option option; !job->status && option_next(&options, &option);)
        if (!option.letter)
            job_fail(job, CL_INVALID_VALUE,
                     "build.options: '%.*s' is not -I folder, -D name or -D name=value",
                     option.length, option.text);
}

void options_write_macros(const char *options, FILE *source)
{
    for (struct option option; options && option_next(&options, &option);) {
        if (option.letter != 'D')
            continue;
        const char *equals = memchr(option.text, '=', (size_t)option.length);
        (void)fprintf(source, "#define %.*s ", equals ? (int)(equals - option.text) : option.length,
                      option.text);
        for (const char *at = equals ? equals + 1 : options; at < options; at++)
            if (*at != '"')
                (void)fputc(*at, source);
        (void)fputs(equals ? "\n" : "1\n", source);
    }
}

void options_append_folders(const char *options, char *driver_options)
{
    char *end = driver_options + strlen(driver_options);
    for (struct option option; options && option_next(&options, &option);)
        if (option.letter == 'I')
            end += snprintf(end, (size_t)option.length + sizeof " -I ", " -I %.*s", option.length,
                            option.text);
}
