/* What every subcommand prints with, and the memory it does so in. */
#ifndef CLTICK_CLI_OUTPUT_H
#define CLTICK_CLI_OUTPUT_H

#include <jansson.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/* The exit status for bad usage, bad input and lack of memory. 1 is left for verdicts. */
enum { EXIT_TROUBLE = 2 };

/* Prints the text, made safe for a terminal, and a newline. */
__attribute__((format(printf, 2, 3))) void print_line(FILE *stream, const char *format, ...);

/* The same to stderr, after "cltick: ". */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Complains about a subcommand's arguments, points to its --help, and gives EXIT_TROUBLE. */
__attribute__((format(printf, 2, 3))) int usage_error(const char *subcommand, const char *format,
                                                      ...);

/* The usage_error for getopt_long's result '?' or ':'. The option string must start with ':'. */
int option_error(const char *subcommand, int result, char **argv);

/* 0 unless the text is a whole number from 1 to `most`. */
unsigned parse_count(const char *text, long most);

/* Says that memory ran out, and exits with the status last given to set_out_of_memory_status. */
_Noreturn void out_of_memory(void);
void set_out_of_memory_status(int status);

/* These never give NULL: they call out_of_memory, as Jansson's allocations do in this program. */
void *checked(void *allocation);
__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *text_format_list(const char *format, va_list list);

/* A copy in which each byte that is not valid UTF-8, or belongs to a control character or a
 * direction override, is written as \xNN. The caller frees it. */
char *text_for_terminal(const char *text);

/* A JSON string for any bytes. Those that are not valid UTF-8 are written as \xNN. */
json_t *json_text(const char *text);

/* Prints the value, indented, to stdout, and drops the reference to it. */
void json_print(json_t *value);

/* Lets a formatted quantity be passed straight to printf: duration_text(ns).text */
struct short_text {
    char text[48];
};

/* Three digits and a unit: "12.3 ms". */
struct short_text duration_text(double nanoseconds);

/* "12.3 MiB" */
struct short_text bytes_text(double bytes);

/* "1,234,567" */
struct short_text count_text(unsigned long long count);

#endif
