/* Puts the text of a trace together. A trace has dozens of numbers for each command, and printf
 * would take most of the report's time. */
#ifndef CLTICK_CLI_REPORT_CHROME_TEXT_H
#define CLTICK_CLI_REPORT_CHROME_TEXT_H

#include "cli/containers.h"

#include <stdint.h>

static inline void put(UT_string *out, const char *text)
{
    size_t length = strlen(text);
    utstring_bincpy(out, text, length);
}

static inline void put_number(UT_string *out, const char *before, uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    char *const end = digits + sizeof digits;
    char *first = end;
    for (; number >= 100; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    *--first = (char)('0' + number % 10);
    if (number >= 10)
        *--first = (char)('0' + number / 10);
    put(out, before);
    utstring_bincpy(out, first, (size_t)(end - first));
}

/* The format's times are microseconds. This gives nanoseconds, which are not negative, exactly. */
static inline void put_time(UT_string *out, const char *before, int64_t ns)
{
    put_number(out, before, (uint64_t)ns / 1000);
    /* The leading 1 keeps the fraction's zeros, and then makes way for the point. */
    put_number(out, "", 1000 + (uint64_t)ns % 1000);
    utstring_body(out)[utstring_len(out) - strlen("1000")] = '.';
}

/* For a word that needs no escapes. */
static inline void put_word(UT_string *out, const char *before, const char *word)
{
    put(out, before);
    put(out, "\"");
    put(out, word);
    put(out, "\"");
}

#endif
