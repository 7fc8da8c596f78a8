#include "cli/output.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static int out_of_memory_status = EXIT_TROUBLE;

void set_out_of_memory_status(int status)
{
    out_of_memory_status = status;
}

void out_of_memory(void)
{
    (void)fputs("cltick: out of memory\n", stderr);
    (void)fflush(NULL);
    _Exit(out_of_memory_status);
}

void *checked(void *allocation)
{
    if (!allocation)
        out_of_memory();
    return allocation;
}

char *text_format_list(const char *format, va_list list)
{
    char *text = NULL;
    if (vasprintf(&text, format, list) < 0)
        out_of_memory();
    return text;
}

char *text_format(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    char *text = text_format_list(format, list);
    va_end(list);
    return text;
}

static bool steers_a_terminal(wchar_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* main has set LC_CTYPE to UTF-8. */
static char *escape(const char *text, bool for_terminal)
{
    size_t left = strlen(text);
    char *escaped = checked(malloc(left * strlen("\\xNN") + 1));
    char *end = escaped;
    while (left > 0) {
        wchar_t code = 0;
        size_t size = mbrtowc(&code, text, left, &(mbstate_t){0});
        if (size > left || code > 0x10ffff || (for_terminal && steers_a_terminal(code))) {
            size = 1;
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
        } else {
            end = mempcpy(end, text, size);
        }
        text += size;
        left -= size;
    }
    *end = '\0';
    return escaped;
}

char *text_for_terminal(const char *text)
{
    return escape(text, true);
}

json_t *json_text(const char *text)
{
    char *valid = escape(text, false);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

void json_print(json_t *value)
{
    (void)json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    (void)putchar('\n');
    json_decref(value);
}

__attribute__((format(printf, 3, 0))) static void print_after(FILE *stream, const char *prefix,
                                                              const char *format, va_list list)
{
    char *line = text_format_list(format, list);
    char *safe = text_for_terminal(line);
    (void)fprintf(stream, "%s%s\n", prefix, safe);
    free(safe);
    free(line);
}

void print_line(FILE *stream, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    print_after(stream, "", format, list);
    va_end(list);
}

void complain(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    print_after(stderr, "cltick: ", format, list);
    va_end(list);
}

int usage_error(const char *subcommand, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    print_after(stderr, "cltick: ", format, list);
    va_end(list);
    (void)fprintf(stderr, "Try 'cltick %s%s--help'.\n", subcommand, *subcommand ? " " : "");
    return EXIT_TROUBLE;
}

int option_error(const char *subcommand, int result, char **argv)
{
    const char *word = argv[optind - 1];
    if (result == ':')
        return usage_error(subcommand, "option '%s' needs a value", word);
    if (optopt > 0 && optopt <= CHAR_MAX && strncmp(word, "--", 2) != 0)
        return usage_error(subcommand, "unknown option '-%c'", optopt);
    return usage_error(subcommand, "unknown option '%s'", word);
}

unsigned parse_count(const char *text, long most)
{
    char *end = NULL;
    long count = strtol(text, &end, 10);
    return !end[strspn(end, " \r")] && count >= 1 && count <= most ? (unsigned)count : 0;
}

struct short_text duration_text(double nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    double value = nanoseconds;
    for (; fabs(value) >= 999.5 && unit < 3; unit++)
        value /= 1000;
    int decimals = unit == 0 ? 0 : (fabs(value) < 99.95) + (fabs(value) < 9.995);
    struct short_text result;
    (void)snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, units[unit]);
    return result;
}

struct short_text count_text(unsigned long long count)
{
    char digits[sizeof "18446744073709551615"];
    int length = snprintf(digits, sizeof digits, "%llu", count);
    struct short_text result = {""};
    char *end = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return result;
}

struct short_text bytes_text(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit < 4; unit++)
        bytes /= 1024;
    struct short_text result;
    (void)snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}
