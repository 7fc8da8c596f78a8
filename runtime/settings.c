#include "runtime/settings.h"

#include "runtime/os/lock.h"
#include "runtime/os/process.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define PREFIX "CLTICK_"
#define BLANKS " \t\r\n"

enum { KERNELS, CACHE_DIR, TUNING, DUMP_KERNELS, CHECK, RECORDING, LOADER, VARIABLE_COUNT };
enum { SHOWN_SIZE = 256 };

static const char *const names[VARIABLE_COUNT] = {
    "CLTICK_KERNELS", "CLTICK_CACHE_DIR", "CLTICK_TUNING", "CLTICK_DUMP_KERNELS",
    "CLTICK_CHECK",   "CLTICK_RECORDING", "CLTICK_LOADER"};

/* Copies, since the program may change its environment. */
static char values[VARIABLE_COUNT][PATH_MAX];
static struct settings settings;

/* The start of `text`, with nothing that a terminal would act on. */
static const char *printable(const char *text, size_t length, char shown[SHOWN_SIZE])
{
    size_t i = 0;
    for (; i < length && i + 1 < SHOWN_SIZE; i++)
        shown[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    shown[i] = '\0';
    return shown;
}

void settings_reject(const char *name, const char *value, const char *expected)
{
    char shown[SHOWN_SIZE];
    (void)fprintf(stderr, "cltick: ignoring %s=%s: expected %s\n", name,
                  printable(value, strlen(value), shown), expected);
}

void settings_reject_file(const char *path, const char *fault, const char *advice)
{
    char shown[SHOWN_SIZE];
    (void)fprintf(stderr, "cltick: ignoring %s: %s. %s.\n", printable(path, strlen(path), shown),
                  fault, advice);
}

/* Drops the blanks and quotes that environment files and Windows line ends leave around a value.
 * The recording's path comes from `cltick run`, and names a file that may really end in a blank. */
static void store_value(int variable, const char *value)
{
    value += strspn(value, BLANKS);
    size_t length = strlen(value);
    while (variable != RECORDING && length > 0 && strchr(BLANKS, value[length - 1]))
        length--;
    if (length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0]) {
        value++;
        length -= 2;
    }
    if (length >= sizeof values[variable]) {
        settings_reject(names[variable], value, "a shorter value");
        return;
    }
    memcpy(values[variable], value, length);
    values[variable][length] = '\0';
}

static void read_entry(const char *entry)
{
    size_t length = strcspn(entry, "=");
    if (strncasecmp(entry, PREFIX, strlen(PREFIX)) != 0 || entry[length] != '=')
        return;
    for (int variable = 0; variable < VARIABLE_COUNT; variable++) {
        if (strlen(names[variable]) == length && strncmp(entry, names[variable], length) == 0) {
            store_value(variable, entry + length + 1);
            return;
        }
    }
    char shown[SHOWN_SIZE];
    (void)fprintf(stderr, "cltick: ignoring %s: the settings are %s, %s, %s, %s and %s\n",
                  printable(entry, length, shown), names[KERNELS], names[CACHE_DIR], names[TUNING],
                  names[CHECK], names[DUMP_KERNELS]);
}

static const char *text_of(int variable)
{
    return values[variable][0] ? values[variable] : NULL;
}

/* The place of the variable's value among `choices`, which end in NULL; else 0. */
static unsigned parse_choice(int variable, const char *const *choices, const char *expected)
{
    const char *text = text_of(variable);
    for (unsigned i = 0; text && choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0)
            return i;
    }
    if (text)
        settings_reject(names[variable], text, expected);
    return 0;
}

static void read_environment(void)
{
    if (process_is_privileged())
        return;
    for (char **entry = environ; entry && *entry; entry++)
        read_entry(*entry);
    static const char *const kernels[] = {"auto",     "gpu",   "cpu", "portable",
                                          "subgroup", "plain", NULL};
    static const char *const checks[] = {"auto", "always", "never", NULL};
    settings = (struct settings){
        .kernels = parse_choice(KERNELS, kernels, "gpu, subgroup, portable, plain or cpu"),
        .check = parse_choice(CHECK, checks, "auto, always or never"),
        .cache_dir = text_of(CACHE_DIR),
        .tuning = text_of(TUNING),
        .dump_kernels = text_of(DUMP_KERNELS),
        .recording = text_of(RECORDING)};
}

const struct settings *settings_get(void)
{
    static os_once once = ONCE_INITIALIZER;
    once_run(&once, read_environment);
    return &settings;
}
